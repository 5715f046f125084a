// Visits are not stored. They are computed from `hits` when a query needs them, so they cannot depend on how
// or when the rows came, and ingest does no work for them. docs/design/visits.md has the method.
#pragma once

#include "query/visits/judge.h"
#include "query/visits/mark_table.h"
#include "query/visits/piece_table.h"

namespace logsmelt::query {

class VisitTables {
 public:
  explicit VisitTables(Resources resources) : resources_(resources), judge_(resources) {}

  // This object must outlive the database.
  void define_functions(DuckDb& database) const { marks_.define_functions(database); }

  // Prepares for select_judged() on these files.
  void judge(const lake::Snapshot& snapshot, std::span<const lake::DataFile> files);
  // Whether most of the visits that judge() last saw, of those that have pages, come through a proxy.
  [[nodiscard]] bool is_mostly_proxied() const { return judged_.proxied * 2 > judged_.visits; }
  // Makes the views `_pieces` and `_visits`. A visit that crosses an end of `days` is cut there.
  void describe(DuckDb& database, const lake::Snapshot& snapshot, const lake::FileFilter& days);
  // For a caller that reads the day's rows itself.
  JudgedDay judge_day(const lake::Snapshot& snapshot, Day day, const std::string& fingerprint);

 private:
  Resources resources_;
  Judge judge_;
  MarkTable marks_;
  PieceTable pieces_;
  DayMarks::Totals judged_;
};

}  // namespace logsmelt::query
