#pragma once

#include "query/visits/day_history.h"
#include "query/visits/hash_tables.h"
#include "query/visits/method.h"
#include "query/visits/signs.h"

namespace logsmelt::query {

// What is known about the visits that begin on one day: the sums of that day and of the kHistoryDays before
// it.
class Past {
 public:
  // The method and the histories must outlive it.
  Past(const VisitMethod& method, const DayHistories& histories, Day day);

  // The clients from `lowest` to `highest` that have loaded a page with its assets.
  [[nodiscard]] HashSet renderers(uint64_t lowest, uint64_t highest) const;
  // Leaves `is_flagged` and `is_regular` to the caller.
  [[nodiscard]] Evidence evidence_about(const Activity& visit) const;

 private:
  const VisitMethod& method_;
  std::vector<const DayHistory*> days_;
  DayHistory::Votes all_sites_;
  HashMap<DayHistory::Votes> sites_;
  HashMap<DayHistory::Abuse> addresses_;
};

}  // namespace logsmelt::query
