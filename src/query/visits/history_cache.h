#pragma once

#include "query/visits/day_history.h"
#include "query/visits/method.h"

namespace logsmelt::query {

// Keeps the histories of days in memory, and those of large days in the lake too.
class HistoryCache {
 public:
  [[nodiscard]] const DayHistories& days() const { return days_; }

  // Returns whether days() now has the day's current history.
  bool load(const lake::Snapshot& snapshot, const VisitMethod& method, Day day);
  void add(const lake::Snapshot& snapshot, const VisitMethod& method, Day day, DayHistory history);
  void keep_only(Day from, Day to);

 private:
  DayHistories days_;
  std::map<Day, Path> files_;  // whose names say what each history was computed from
};

}  // namespace logsmelt::query
