#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/file.h"
#include "core/schema.h"
#include "core/time.h"
#include "lake/entries.h"
#include "query/options.h"
#include "query/reports/parameter.h"
#include "query/time_range.h"

namespace logsmelt::query {

// `--by param.plan` groups events by the entry `plan` of this column. The result's column is `param.plan`.
constexpr std::string_view kEventParameters = "paramkeyvaluemap";
constexpr std::string_view kParameterPrefix = "param.";

struct ReportRequest {
  // from, to, day, by, where, sort, compare, and the report's own parameters.
  Options options;
  Zone zone;
  uint64_t limit = 0;  // 0 means no limit

  [[nodiscard]] bool compares() const;
  // A copy that asks for this range instead. Both of its bounds must be set.
  [[nodiscard]] ReportRequest with_range(const TimeRange& range) const;
};

// A report, parsed from a file in reports/ or from a user's own. docs/guides/own-reports.md describes its
// header, its views and its placeholders. The built-in reports also use these:
//   -- @classified [a, b]   uses `classified` or `flagged_periods`; may read these summaries instead of
//   `hits`
//   -- @visits              the rows have `_kind`, `_reason` and `_is_proxied`, of their visit
//   -- @uses a, b           the computed columns that it reads, such as `route`
//   -- @optional TABLE: COLUMN TYPE, ...   a missing column is NULL, and a missing table is empty
//   -- @users               takes --users, and {user} is a row's app user. The rows have `_tie`, a hash of
//   all
//                           their columns, which orders those that have the same time
//   history       all rows, plus `period`, the first day of their period. For `hits`, only the requested days
//   classified    selected, plus `is_crawler`: true if a verdict covers the row. See query/classified.h
//   flagged_hits  `date`, `client_ip` and `_weight` of the requests that a verdict covers
//   {period}      "period, ", or nothing for --period all; {unit} is 'day', 'week', 'month' or 'all'
//   {where}       the condition; {times} is the range, on `date` and `ts`; {selection} is both
//   {key}         the key that --by chooses, where @keys has a|b
//   {auto_step}   'minute', 'hour' or 'day', to suit the range; NULL if the range is open
//   {limit}       the row limit, or NULL for none
//   {day}         the value of --day, yesterday by default. If it is used, --day does not filter the rows
// A row of a summary represents many rows of `hits`. So count requests by `_weight`, and the visitors of
// pageviews by `_visitor`.
struct Report {
  struct Table {
    std::string name;
    std::string filled_by;  // the command that writes the table
    std::string column{};
  };

  // Where the rows of `hits` come from.
  struct Source {
    std::optional<std::string> rows{};         // a SELECT that covers at least the requested days
    std::optional<std::string> summary{};      // the same, with `is_crawler` and `_weight`
    std::optional<std::string> clients{};      // such a summary, for a report on another table
    std::vector<std::string> agent_columns{};  // the columns to join from AgentTable
    bool filters_by_request = false;           // --where must find visits through their rows
  };

  std::string name;
  std::string definition{};
  std::vector<Table> reads{};
  bool is_classified = false;
  bool judges_visits = false;
  bool counts_users = false;
  std::vector<std::string> summaries{};
  std::vector<std::string> uses{};
  std::vector<std::pair<std::string, std::string>> optional{};  // a table, and "column TYPE, ..."
  std::optional<std::vector<std::string>> keys{};               // without them it cannot be compared
  std::string why_empty{};
  std::string note{};
  bool is_own = false;
  std::vector<std::string> default_by{};
  std::vector<Parameter> parameters{};
  bool ranked = false;
  std::string body{};

  static Report parse(std::string_view name, std::string_view text);
  // A user's file. Without @reads, it reads the first of `tables` that it names.
  static Report from_file(const Path& path, std::span<const Schema> tables);
  static std::vector<Report> all();
  // Throws, with a suggestion, if no report has that name.
  static Report named(std::string_view name);

  // Returns "day", "week", "month" or "all".
  [[nodiscard]] std::string period(const ReportRequest& request) const;
  [[nodiscard]] TimeRange range(const ReportRequest& request) const;
  [[nodiscard]] lake::FileFilter days(const ReportRequest& request) const { return range(request).days(); }
  // Whether it chooses by itself to have a row for each minute.
  [[nodiscard]] bool has_minutes(const ReportRequest& request) const;
  // Whether it reads the view `selected_visits`.
  [[nodiscard]] bool counts_visits() const;
  // The columns that tell its rows apart: those of --by, and its keys.
  [[nodiscard]] std::vector<std::string> grouping(const ReportRequest& request,
                                                  std::span<const Schema> tables) const;
  // Returns the first required table or column that `tables` does not have, or null.
  [[nodiscard]] const Table* find_missing(std::span<const Schema> tables) const;
  // Throws if a required table or column is missing.
  void check_required_tables(std::span<const Schema> tables) const;
  // The body, with its placeholders filled in.
  [[nodiscard]] std::string select(const ReportRequest& request, std::span<const Schema> tables) const;
  // Throws if required data is missing or an option is invalid. It leaves `sort` and `compare` to the caller.
  [[nodiscard]] std::string sql(const ReportRequest& request, std::span<const Schema> tables) const {
    return sql(request, tables, {});
  }
  [[nodiscard]] std::string sql(const ReportRequest& request, std::span<const Schema> tables,
                                const Source& source) const;
};

// Reads a file of SQL as an editor saved it. Throws if it is not UTF-8.
std::string read_sql_file(const Path& path);

}  // namespace logsmelt::query
