#pragma once

#include <mutex>
#include <optional>

#include "alerts/alert.h"
#include "runtime/source.h"

namespace logsmelt::alerts {

// How far a run has read its source. Without it, a backlog that is still being read would look like a site
// with no traffic. Any thread may call it.
class Progress {
 public:
  void committed(uint64_t records, std::optional<int64_t> lag, Millis time);
  // `state` is not set if the round has failed.
  void end_round(Millis began, std::optional<runtime::Source::State> state, Millis time);

  // The time at which the alert's window ends, or nothing if the alert must wait for the run to catch up.
  [[nodiscard]] std::optional<Millis> window_end(const Alert& alert, Millis interval, Millis time) const;
  // The same for a run that has ended.
  [[nodiscard]] Millis last_window_end(Millis time) const;

 private:
  mutable std::mutex mutex_;
  Millis started_at_ = now();
  Millis stored_at_ = started_at_;    // the latest commit of records
  std::optional<Millis> read_until_;  // all that the source had at this time is stored
  uint64_t round_records_ = 0;
  std::optional<int64_t> lag_;
  bool is_caught_up_ = false;
  bool has_failed_ = false;
};

}  // namespace logsmelt::alerts
