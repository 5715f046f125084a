#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <string>

#include "runtime/run.h"

// What the followers of files and of buckets share.
namespace logsmelt::sources {

// After the signal to stop, a backlog gets two more seconds.
class GracePeriod {
 public:
  explicit GracePeriod(const runtime::Run& run) : run_(run) {}

  // Any thread may call it.
  bool is_over();

 private:
  using Clock = std::chrono::steady_clock;

  const runtime::Run& run_;
  std::atomic<Clock::time_point> ends_at_ = Clock::time_point::max();
};

// One entry for each name, summed over all rounds.
class FollowedReports {
 public:
  explicit FollowedReports(runtime::Run& run) : run_(run) {}

  // It shows the input's note, if that is news.
  void add(runtime::InputReport input);
  [[nodiscard]] bool contains(const std::string& name) const { return reports_.contains(name); }
  // Moves them to the run's report.
  void finish();

 private:
  runtime::Run& run_;
  std::map<std::string, runtime::InputReport> reports_;
};

}  // namespace logsmelt::sources
