#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <unordered_map>

#include "core/time.h"

namespace logsmelt::runtime {

// The values of the label `status`. A class is at the index of its first digit.
inline constexpr auto kStatusClasses =
    std::to_array<std::string_view>({"(none)", "1xx", "2xx", "3xx", "4xx", "5xx"});
// The values of the label `client`. After the first two come those of the column bot_category.
inline constexpr auto kClientKinds =
    std::to_array<std::string_view>({"(none)", "person", "search", "ai", "seo", "monitoring", "feed",
                                     "preview", "scanner", "library", "other"});
// In seconds.
inline constexpr std::array kDurationBounds{0.005, 0.01, 0.025, 0.05, 0.1,  0.25, 0.5,
                                            1.0,   2.5,  5.0,   10.0, 30.0, 60.0};
inline constexpr std::string_view kNoHost = "(none)";

struct HostCounts {
  std::array<std::array<uint64_t, kClientKinds.size()>, kStatusClasses.size()> requests{};
  std::array<uint64_t, kDurationBounds.size() + 1> durations{};  // not cumulative
  double seconds = 0;

  HostCounts& operator+=(const HostCounts& other);
  // Requests that were not answered with 4xx, which is how most servers refuse a host that is not theirs.
  [[nodiscard]] uint64_t accepted() const;
};

// What some rows add to the metrics.
struct RequestCounts {
  static constexpr Millis kNoTime = std::numeric_limits<Millis>::min();

  std::unordered_map<std::string, HostCounts> hosts;
  uint64_t late = 0;
  Millis newest = kNoTime;  // of any record, whether or not it is a request

  RequestCounts& operator+=(const RequestCounts& other);
};

}  // namespace logsmelt::runtime
