#pragma once

#include <chrono>
#include <map>
#include <string>

#include "runtime/grace_period.h"
#include "runtime/run.h"

// What the followers of files and of buckets share.
namespace logsmelt::sources {

// How long a backlog is still read after the signal to stop.
constexpr std::chrono::seconds kBacklogGrace(2);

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
