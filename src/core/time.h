#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace logsmelt {

using Millis = int64_t;  // since 1970-01-01 UTC
using Day = int32_t;     // since 1970-01-01, in some zone

constexpr Millis kMillisPerDay = 86'400'000;

struct TimeSpan {
  Millis from = 0;
  Millis until = 0;  // exclusive

  [[nodiscard]] Millis length() const { return until - from; }
  [[nodiscard]] bool holds(Millis time) const { return time >= from && time < until; }
  [[nodiscard]] bool overlaps(TimeSpan other) const { return from < other.until && other.from < until; }

  void extend(TimeSpan other) {
    from = std::min(from, other.from);
    until = std::max(until, other.until);
  }
  void extend(Millis time) { extend({.from = time, .until = time + 1}); }
};

constexpr TimeSpan kAllTime{.from = INT64_MIN, .until = INT64_MAX};
constexpr TimeSpan kNoTime{.from = INT64_MAX, .until = INT64_MIN};  // to be extended

constexpr Millis round_down(Millis time, Millis unit) {
  const Millis rest = time % unit;
  return time - rest - (rest < 0 ? unit : 0);
}

// Returns nullopt for a date that does not exist.
std::optional<Day> make_day(int year, int month, int day);
// "2025-03-14"
std::string format_day(Day day);
// "2025-03-14T09:26:53.000Z"
std::string format_instant(Millis instant);
Millis now();

// A time zone that is cheap to copy. It caches the last day that it looked up, so each thread needs its own
// copy.
class Zone {
 public:
  // "Asia/Shanghai", "UTC", or whole hours as in "+08:00". Throws for anything else.
  static Zone named(std::string_view name);
  static Zone of_machine();

  [[nodiscard]] const std::string& name() const { return name_; }

  Day day_of(Millis instant) {
    if (instant < from_ || instant >= until_) [[unlikely]] {
      look_up(instant);
    }
    return day_;
  }

  // Converts a local time to an instant. An ambiguous time gives the earlier instant. A time that the clocks
  // skipped uses the offset from before the change.
  Millis instant_of(Millis local);
  // Formats the local time, as in "2025-03-14 17:26:53".
  std::string format_local(Millis instant);

  // "2025-03-14", "20250314", "today" or "yesterday". Throws for anything else.
  Day parse_day(std::string_view text);

 private:
  explicit Zone(std::string name) : name_(std::move(name)) {}
  void look_up(Millis instant);

  std::string name_;
  Millis offset_ = 0;  // in force over [offset_from_, offset_until_)
  Millis offset_from_ = 0;
  Millis offset_until_ = 0;
  Day day_ = 0;  // covers [from_, until_)
  Millis from_ = 0;
  Millis until_ = 0;
};

}  // namespace logsmelt
