#pragma once

#include <map>

#include "query/duckdb/database.h"
#include "query/visits/judged_day.h"
#include "query/visits/method.h"

namespace logsmelt::query {

// Gives queries the mark of each row of `hits`, by its file and its place in that, so they need no join. A
// large day's marks are kept in the lake.
class MarkTable {
 public:
  // This object must outlive the database.
  void define_functions(DuckDb& database) const;

  // Forgets the days that are stale, and those that are not wanted unless they are small.
  void keep_only(const DayFingerprints& current, std::span<const Day> wanted);
  // Returns whether the day's marks are now known.
  bool load(const lake::Snapshot& snapshot, Day day, const std::string& fingerprint);
  void add(const lake::Snapshot& snapshot, const JudgedDay& day, const std::string& fingerprint);
  // The day must be known.
  [[nodiscard]] DayMarks::Totals totals(Day day) const { return days_.at(day).marks.totals(); }

 private:
  struct Known {
    std::string fingerprint;
    DayMarks marks;
  };
  struct FileMarks {
    Day day;
    std::span<const Mark> marks;
  };

  void remember(const lake::Snapshot& snapshot, Day day, Known known);

  std::map<Day, Known> days_;
  std::map<std::string, FileMarks, std::less<>> files_;  // by name
};

// A SELECT from these files of `hits`, whose days must be known when it runs. `is_page` is as today's rules
// and the lake's settings give it, and `path` as in with_page_names(). It adds `_is_crawler`, and `_kind`,
// `_reason` and `_is_proxied` of the row's visit.
std::string select_judged(const lake::Snapshot& snapshot, std::span<const lake::DataFile> files);

}  // namespace logsmelt::query
