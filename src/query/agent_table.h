#pragma once

#include <memory>
#include <set>
#include <string>

#include "lake/lake.h"
#include "query/agent_parser.h"
#include "query/duckdb/database.h"

namespace logsmelt::query {

// An in-memory table with one row for each distinct user agent in `hits`. Its columns are `user_agent`,
// those of AgentParser, and `bot_category`.
class AgentTable {
 public:
  static constexpr std::string_view kName = "_agents";
  static constexpr std::string_view kCategory = "bot_category";

  // The table's columns that `hits` does not already have.
  static std::vector<std::string> columns_for(const Schema& hits);

  // Adds the user agents of `days` that are not in the table yet. The first call creates the table.
  void fill(DuckDb& database, const lake::Snapshot& snapshot, const lake::FileFilter& days);

  // Wraps a SELECT of the rows or summaries of `days`, so that bots stored without a category get one.
  std::string with_categories(DuckDb& database, const lake::Snapshot& snapshot, const lake::FileFilter& days,
                              const std::string& select);

  // Whether with_categories() needs the column `user_agent`.
  bool lacks_categories(DuckDb& database, const lake::Snapshot& snapshot, const lake::FileFilter& days);

 private:
  std::unique_ptr<AgentParser> parser_;
  std::set<std::string> files_;        // the files that have already been read
  std::set<std::string> categorised_;  // the files in which every bot has a category
};

}  // namespace logsmelt::query
