#include "alerts/progress.h"

#include <algorithm>
#include <utility>

namespace logsmelt::alerts {
namespace {

constexpr Millis kTimeToConnect = 60'000;

}  // namespace

void Progress::committed(uint64_t records, std::optional<int64_t> lag, Millis time) {
  const std::scoped_lock lock(mutex_);
  lag_ = lag;
  if (records == 0) return;
  round_records_ += records;
  stored_at_ = time;
  has_failed_ = false;
}

void Progress::end_round(Millis began, std::optional<runtime::Source::State> state, Millis time) {
  const std::scoped_lock lock(mutex_);
  const uint64_t records = std::exchange(round_records_, 0);
  has_failed_ = !state;
  if (state != runtime::Source::State::more) {
    is_caught_up_ = state.has_value();
  } else if (records > 0) {
    // A topic always says that it has more.
    is_caught_up_ = lag_ && std::cmp_less_equal(*lag_, records);
  } else {
    // A consumer that has no partitions yet reads nothing, and has no lag either.
    is_caught_up_ |= lag_.value_or(0) == 0 && time - stored_at_ > kTimeToConnect;
  }
  if (is_caught_up_) read_until_ = began;
}

std::optional<Millis> Progress::window_end(const Alert& alert, Millis interval, Millis time) const {
  const std::scoped_lock lock(mutex_);
  if (has_failed_) return time;
  const Millis behind = time - read_until_.value_or(started_at_) - (2 * interval);
  if (read_until_ && behind < 10'000) return read_until_;
  // A source that hangs is in an outage too.
  const bool is_stalled = behind > kTimeToConnect &&
                          time - stored_at_ > std::clamp(alert.window, kTimeToConnect, 10 * kTimeToConnect);
  return is_stalled || behind > (alert.needs_all_records() ? 3'600'000 : 30'000) ? std::optional(time)
                                                                                 : std::nullopt;
}

Millis Progress::last_window_end(Millis time) const {
  const std::scoped_lock lock(mutex_);
  return has_failed_ ? time : read_until_.value_or(time);
}

}  // namespace logsmelt::alerts
