#pragma once

#include <chrono>
#include <map>

#include "core/address.h"
#include "net/http/server.h"

namespace logsmelt::sources {

// A token bucket for each client, which holds ten seconds' worth of requests. Not thread-safe.
class RateLimit {
 public:
  using Clock = std::chrono::steady_clock;

  explicit RateLimit(int64_t per_second) : cost_(Clock::duration(std::chrono::seconds(1)) / per_second) {}

  // Counts a request, unless it is over the limit.
  bool allows(Address client, Clock::time_point now);

 private:
  Clock::duration cost_;
  // When each bucket will be full again. Full ones are removed, so only recent clients take memory.
  std::map<Address, Clock::time_point> full_at_;
  Clock::time_point next_sweep_;
};

// The response to a client that is over the limit.
net::HttpResponse too_many_requests(int64_t per_second);

}  // namespace logsmelt::sources
