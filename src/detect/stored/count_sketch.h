#pragma once

#include <algorithm>
#include <bit>

#include "core/buffer.h"
#include "detect/scoring/request.h"

namespace logsmelt::detect {

// Finds the requests of clients that are too quiet for any flow to flag. Most clients are, and skipping them
// changes no verdict. Clients share counters, so a collision can only keep extra requests.
class CountSketch {
 public:
  CountSketch(Millis lookback, int64_t min_requests, size_t counters)
      : lookback_(lookback),
        min_requests_(static_cast<int>(std::min<int64_t>(min_requests, UINT8_MAX))),
        mask_(std::bit_floor(counters) - 1),
        counts_(mask_ + 1, 0) {}

  static uint64_t key_of(std::string_view client_ip) {
    // The first group of an IPv6 address has at most four digits.
    const bool is_v6 = std::ranges::contains(client_ip.substr(0, 5), ':');
    const auto v6 = is_v6 ? Address::parse(client_ip) : std::nullopt;
    return v6 ? hash_of(v6->prefix(64).to_string()) : hash_of(client_ip);
  }

  // A client's consecutive periods use adjacent counters, so passes() needs only one cache line.
  [[nodiscard]] size_t slot(uint64_t key, Millis time) {
    // Rows come roughly in order of time, and division is slow.
    if (time < period_ * lookback_ || time >= (period_ + 1) * lookback_) {
      period_ = round_down(time, lookback_) / lookback_;
    }
    const size_t index = key + static_cast<size_t>(period_);
    __builtin_prefetch(&counts_[index & mask_]);
    return index;
  }

  void count(size_t slot, int requests) {
    counts_[slot & mask_] = static_cast<uint8_t>(std::min(counts_[slot & mask_] + requests, UINT8_MAX));
  }

  // Makes the client pass in this period and the two next to it, however quiet it is.
  void keep(size_t slot) { counts_[slot & mask_] = UINT8_MAX; }

  // Call it after all requests are counted. A window covers at most two periods.
  [[nodiscard]] bool passes(size_t slot) const {
    return counts_[slot & mask_] + std::max(counts_[(slot - 1) & mask_], counts_[(slot + 1) & mask_]) >=
           min_requests_;
  }

 private:
  Millis lookback_;
  int64_t period_ = 0;  // of the last call of slot()
  int min_requests_;
  size_t mask_;
  Buffer<uint8_t> counts_;
};

}  // namespace logsmelt::detect
