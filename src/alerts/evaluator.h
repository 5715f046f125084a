#pragma once

#include <algorithm>
#include <chrono>

#include "alerts/query_runner.h"
#include "alerts/state/store.h"
#include "alerts/transitions.h"
#include "runtime/config.h"
#include "runtime/report.h"

namespace logsmelt::alerts {

// Evaluates the alerts of one version of a pipeline file, and puts their messages in the outboxes. One thread
// makes it, uses it and destroys it.
class Evaluator {
 public:
  using Clock = std::chrono::steady_clock;
  // Returns the end of an alert's window, or nothing if the alert must wait.
  using WindowEnd = std::function<std::optional<Millis>(const Alert&)>;

  Evaluator(const Path& lake, StateStore& store, AlertFile file, const runtime::Config& config,
            runtime::Reporter& reporter, std::function<bool()> should_cancel);

  // Evaluates those that are due, and returns true if there are new messages. Returns nothing if another
  // process is evaluating.
  std::optional<bool> evaluate_due(const WindowEnd& window_end);
  // When to call it again. That is soon, so that other processes learn in time of a new backlog.
  [[nodiscard]] Clock::time_point due_at() const {
    return std::min(std::ranges::min(due_), Clock::now() + std::chrono::seconds(2));
  }

 private:
  // Returns when the alert is due next.
  Millis evaluate_if_due(const Alert& alert, AlertState state, const WindowEnd& window_end);
  std::vector<Event> evaluate(const Alert& alert, AlertState& state, Millis end);
  std::vector<Event> note_failure(const Error& error, AlertState& state);
  void save(const Alert& alert, const AlertState& changed, std::vector<Event> events);
  State current_state();

  Path lake_;
  StateStore& store_;
  AlertFile file_;
  std::string requests_table_;
  bool is_detection_off_;  // in a pipeline for access logs
  runtime::Reporter& reporter_;
  QueryRunner queries_;
  std::vector<Clock::time_point> due_;      // for each alert. A file with none has one, to be applied
  std::optional<lake::FolderLock> behind_;  // while this process has a backlog
  bool has_messages_ = false;
};

}  // namespace logsmelt::alerts
