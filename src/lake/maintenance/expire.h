#pragma once

#include <set>

#include "lake/maintenance/rewrite.h"

namespace logsmelt::lake {

// What a table has of the days that are deleted.
struct Expired {
  std::set<Day> days;
  uint64_t files = 0;  // that have no other rows
  uint64_t bytes = 0;  // of those files
  uint64_t rows = 0;
};
using ExpiredTables = std::map<std::string, Expired>;

// Deletes the days before `first`, of one table or all. It runs Lake::prune(), and then deletes the rejects
// that were read later but whose lines are of those days. It throws if a wait is cancelled.
ExpiredTables expire(Lake& lake, const std::optional<std::string>& table, Day first, WriterLimits limits,
                     const ShouldCancel& should_cancel = {});
// The same, but it does not wait for the maintenance lock if there is nothing to delete.
ExpiredTables expire_if_due(Lake& lake, const std::string& table, Day first, WriterLimits limits,
                            const ShouldCancel& should_cancel);
// What expire() would delete.
ExpiredTables find_expired(Lake& lake, const std::optional<std::string>& table, Day first,
                           WriterLimits limits);

// How far each table has been pruned. A log records only the last day that it has lost in any table.
class PrunedDays {
 public:
  explicit PrunedDays(const LakeSettings& settings = {});

  // The first day that `table` takes from a log that has this StoredLog::pruned_before.
  [[nodiscard]] Day first_day(const std::string& table, Day pruned_before) const;
  // The same for any log, or the lowest day if the table was never pruned.
  [[nodiscard]] Day first_day(const std::string& table) const;

 private:
  std::map<std::string, Day> first_days_;
};

// The day by which a reject ages: that of the time in its line, unless it was read earlier.
Day day_of_reject(const Batch& rejects, Row row, Zone& zone);

}  // namespace logsmelt::lake
