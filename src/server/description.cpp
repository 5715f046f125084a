#include "server/description.h"

#include <algorithm>

#include "core/json.h"
#include "query/comparison.h"
#include "query/computed_columns.h"
#include "query/session.h"
#include "query/views.h"

namespace logsmelt::server {
namespace {

Json describe_table(const lake::Snapshot& snapshot, Schema schema) {
  const size_t stored = schema.fields.size();
  schema = query::with_computed_columns(std::move(schema));
  std::vector<Json> columns;
  columns.reserve(schema.fields.size());
  for (const Field& field : schema.fields) {
    columns.push_back(Json::object(
        {{"name", field.name}, {"type", sql_name(field.type)}, {"is_computed", columns.size() >= stored}}));
  }
  const std::vector<lake::DataFile> files = query::files_of(snapshot, schema.table);
  return Json::object({{"name", schema.table},
                       {"from", files.empty() ? Json() : format_day(files.front().day)},
                       {"to", files.empty() ? Json() : format_day(files.back().day)},
                       {"first_at", files.empty() ? Json() : format_instant(query::span_of(files).from)},
                       {"last_at", files.empty() ? Json() : format_instant(query::span_of(files).until - 1)},
                       {"rows", query::rows_in(files)},
                       {"columns", Json::array(columns)}});
}

}  // namespace

std::string describe_lake(const lake::Snapshot& snapshot, const Serving& serving) {
  std::vector<Json> tables;
  tables.reserve(snapshot.schemas.size());
  for (const Schema& schema : snapshot.schemas) tables.push_back(describe_table(snapshot, schema));
  Zone zone = query::zone_of(snapshot);
  return Json::object(
             {{"zone", zone.name()},
              {"today", format_day(zone.day_of(now()))},
              {"path", serving.path},
              {"is_collecting", serving.collector.has_value()},
              {"collector", serving.collector ? Json::object({{"url", *serving.collector}}) : Json()},
              {"now", format_instant(now())},
              {"version", query::fingerprint_of(Json::object(snapshot.settings).text(), snapshot.files)},
              {"tables", Json::array(tables, Json::Style::lines)}})
      .line();
}

std::string describe_range(const lake::Snapshot& snapshot, const query::Options& options) {
  const std::vector<lake::DataFile> files =
      query::files_of(snapshot, options.value("table").value_or(std::string(lake::kScoredTable)));
  const auto comparison = query::Comparison::of(
      query::TimeRange::parse(options.value("from"), options.value("to"), query::zone_of(snapshot)), files,
      now());
  const auto [from, to] = comparison.previous.options();
  return Json::object({{"from", comparison.current.from.transform(format_instant)},
                       {"to", comparison.current.until.transform(format_instant)},
                       {"previous", comparison.is_fair ? Json::object({{"from", from}, {"to", to}}) : Json()},
                       {"is_cut", comparison.is_cut},
                       {"first_day", files.empty() ? Json() : format_day(files.front().day)},
                       {"last_day", files.empty() ? Json() : format_day(files.back().day)}})
      .line();
}

std::string describe_reports(const lake::Snapshot& snapshot) {
  const std::vector<Schema> tables = query::queryable_tables(snapshot);
  std::vector<Json> entries;
  for (query::Report& report : query::Report::all()) {
    std::ranges::replace(report.definition, '\n', ' ');
    const query::Report::Table* missing = report.find_missing(tables);
    entries.push_back(
        Json::object({{"name", report.name},
                      {"definition", report.definition},
                      {"table", report.reads.front().name},
                      {"filled_by", (missing == nullptr ? report.reads.front() : *missing).filled_by},
                      {"available", missing == nullptr}}));
  }
  return Json::array(entries, Json::Style::lines).line();
}

}  // namespace logsmelt::server
