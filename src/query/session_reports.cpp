// The part of Session that makes a report's SELECT, and the views that it reads.
#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "query/computed_columns.h"
#include "query/reports/shaping.h"
#include "query/session.h"
#include "query/summaries/summaries.h"
#include "query/views.h"

namespace logsmelt::query {
namespace {

std::optional<std::string> select_clients(const lake::Snapshot& snapshot, const lake::FileFilter& days) {
  if (schema_of(snapshot, lake::kScoredTable) == nullptr) return std::nullopt;
  const std::array<std::string, 1> name{"clients"};
  return select_summarised(snapshot, name, {"client_ip"}, days, {}, false)
      .transform([](const Summarised& summarised) { return summarised.sql; });
}

}  // namespace

// `ranges` are in order of time.
Report::Source Session::source_for(const Report& report, const ReportRequest& request,
                                   std::span<const TimeRange> ranges) {
  const lake::FileFilter days{.from = ranges.front().days().from, .to = ranges.back().days().to};
  if (report.reads.front().name != lake::kScoredTable) {
    return {.clients = options_.use_summaries && report.body.contains("flagged_hits")
                           ? select_clients(*snapshot_, days)
                           : std::nullopt};
  }
  const Schema& hits = *schema_of(*snapshot_, lake::kScoredTable);

  Words words;
  for (const auto& [name, value] : request.options) words.merge(words_of(value));
  Report::Source source{.filters_by_request =
                            report.counts_visits() &&
                            is_about_requests(words_of(request.options.value("where").value_or("")), hits)};
  words.insert_range(report.grouping(request, queryable_tables(*snapshot_)));
  words.insert_range(report.uses);
  const auto is_computed = [&](std::string_view name) { return words.contains(name) && !hits.find(name); };
  const bool needs_route = is_computed("route") || words.contains("route_of");
  const bool needs_visits = report.counts_visits() || std::ranges::any_of(kVisitColumns, is_computed);
  source.agent_columns = AgentTable::columns_for(hits);
  std::erase_if(source.agent_columns, [&](const std::string& column) { return !words.contains(column); });
  if (!source.agent_columns.empty() || needs_visits ||
      (words.contains("bot_category") && agents_.lacks_categories(database_, *snapshot_, days))) {
    words.emplace("user_agent");
  }
  if (report.has_minutes(request)) words.emplace("minute");

  std::vector<lake::DataFile> files = files_of(*snapshot_, lake::kScoredTable, days);
  source.rows =
      report.judges_visits ? select_judged(*snapshot_, files) : select_files(*snapshot_, hits, files);
  if (auto summarised = options_.use_summaries ? select_summarised(*snapshot_, report.summaries, words, days,
                                                                   ranges, report.judges_visits)
                                               : std::nullopt) {
    source.summary = std::move(summarised->sql);
    files = std::move(summarised->other_files);
  }
  const std::optional<lake::Snapshot> intact = without_damage_outside(*snapshot_, days);
  const lake::Snapshot& evidence = intact ? *intact : *snapshot_;
  std::string& rows = source.summary ? *source.summary : *source.rows;
  if (words.contains("bot_category")) {
    std::erase(source.agent_columns, "bot_category");
    rows = agents_.with_categories(database_, *snapshot_, days, rows);
  }
  if (needs_route) site_.learn_routes(database_, evidence, days);
  if (is_computed("route")) rows = with_route(rows);
  if (needs_visits) {
    describe_visits(evidence, days);
    rows = with_visit_columns(rows, hits);
  }
  if (!source.agent_columns.empty()) agents_.fill(database_, *snapshot_, days);
  if (report.judges_visits) visits_.judge(evidence, files);
  return source;
}

std::string Session::report_sql(const Report& report, const ReportRequest& request) {
  report_sql_ = shaped(report, request);
  return report_sql_;
}

std::string Session::shaped(const Report& report, const ReportRequest& request) {
  const std::vector<Schema> tables = queryable_tables(*snapshot_);
  // First, so that a mistake in an option is reported before any slow work.
  const std::string body = report.select(request, tables);
  if (report.is_own) database_.check_syntax(body);
  const auto order = request.options.value("sort");
  std::vector<TimeRange> ranges{report.range(request)};
  std::optional<Comparison> comparison;
  if (request.compares()) {
    if (!report.keys) {
      throw usage_error(fmt::format("the report `{}` has no totals to compare", report.name))
          .hint(report.is_own ? "name the columns that tell its rows apart, as in -- @keys path" : "");
    }
    if (!ranges.front().from) {
      throw usage_error("--compare needs a period").hint("add --day, or --from as in --from -6d");
    }
    comparison = Comparison::of(ranges.front(), files_of(*snapshot_, report.reads.front().name), now());
    ranges.insert(ranges.begin(), comparison->previous);
  }
  const Report::Source source = source_for(report, request, ranges);
  ReportRequest unlimited = request;
  unlimited.limit = 0;
  std::string sql = report.sql(order ? unlimited : request, tables, source);
  define_catalog_tables(words_of(sql));
  if (comparison) {
    std::vector<std::string> keys = report.grouping(request, tables);
    keys.emplace_back("period");
    sql = compared({.current = sql,
                    .previous = report.sql(unlimited.with_range(comparison->previous), tables, source),
                    .keys = keys,
                    .unit = report.period(request),
                    .week_start = lower_case(request.options.value("week-start").value_or("monday"))},
                   columns_of(database_, sql), *comparison);
  }
  if (!order) return sql;
  sql = sorted(sql, columns_of(database_, sql), *order);
  return request.limit > 0 ? fmt::format("{} LIMIT {}", sql, request.limit) : sql;
}

std::string Session::why_empty(const Report& report, ReportRequest request) {
  if (report.why_empty.empty()) return "";
  request.options.erase("sort");
  request.options.erase("compare");
  const std::vector<Schema> tables = queryable_tables(*snapshot_);
  const Report::Source source = source_for(report, request, std::array{report.range(request)});
  Report counter = report;
  counter.body = fmt::format("SELECT count(*)::VARCHAR FROM {}\n",
                             report.counts_visits() ? "selected_visits" : "selected");
  counter.is_own = false;
  const int64_t count =
      parse_digits(database_.texts(counter.sql(request, tables, source)).front()).value_or(0);
  if (count == 0) return "";
  const std::string_view unit = report.reads.front().name == lake::kScoredTable ? "request" : "row";
  return fmt::format("{} {}{}, but {}", format_count(static_cast<uint64_t>(count)),
                     report.counts_visits() ? "visit" : unit, count == 1 ? " matches" : "s match",
                     report.why_empty);
}

}  // namespace logsmelt::query
