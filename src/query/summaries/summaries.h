#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lake/lake.h"
#include "query/sql_text.h"
#include "query/time_range.h"
#include "query/visits/visit_tables.h"

// A summary is a pre-aggregated copy of one large day of `hits`: the rows are classified, then counted by a
// set of columns. The file name contains a fingerprint of all inputs, so a stale summary is never used.
namespace logsmelt::query {

// Returns the fingerprint of each day that is large enough to summarise and has no current summaries.
std::map<Day, std::string> unsummarised_days(const lake::Snapshot& snapshot);
// This also keeps the day's visits, and removes its stale summaries.
void summarise(const lake::Snapshot& snapshot, VisitTables& visits, Day day, Resources resources);

struct Summarised {
  std::string sql;
  std::vector<lake::DataFile> other_files;  // those that it reads from `hits`
};

// Returns a SELECT that can replace the classified rows of `days`. It uses the first summary in `names` that
// has every column mentioned in `words`. Days without a summary, or that `ranges` cut more finely than it,
// are read from `hits`. Returns nothing if summaries would save little. With `has_kinds`, the other files
// must be judged before it runs.
std::optional<Summarised> select_summarised(const lake::Snapshot& snapshot,
                                            std::span<const std::string> names, const Words& words,
                                            const lake::FileFilter& days, std::span<const TimeRange> ranges,
                                            bool has_kinds);

}  // namespace logsmelt::query
