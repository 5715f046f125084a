#include "sources/http/rate_limit.h"

#include <fmt/format.h>

#include <algorithm>

namespace logsmelt::sources {

bool RateLimit::allows(Address client, Clock::time_point now) {
  if (now >= next_sweep_) {
    std::erase_if(full_at_, [&](const auto& bucket) { return bucket.second <= now; });
    next_sweep_ = now + std::chrono::milliseconds(100);
  }
  // One IPv6 subscriber has a whole /64.
  Clock::time_point& full_at = full_at_[client.is_v4() ? client : client.prefix(64)];
  const Clock::time_point after = std::max(full_at, now) + cost_;
  if (after > now + std::chrono::seconds(10)) return false;
  full_at = after;
  return true;
}

net::HttpResponse too_many_requests(int64_t per_second) {
  net::HttpResponse response = net::HttpResponse::error(
      429, fmt::format("this address has sent more than {} requests a second", per_second));
  response.headers.emplace_back("Retry-After", "1");
  return response;
}

}  // namespace logsmelt::sources
