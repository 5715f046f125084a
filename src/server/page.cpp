#include "server/page.h"

#include <simdjson.h>

#include <algorithm>

#include "core/error.h"
#include "core/json.h"
#include "core/text.h"
#include "query/comparison.h"
#include "query/views.h"
#include "server/description.h"
#include "server/embedded.h"

namespace logsmelt::server {
namespace {

// The page is meant to be shared, so it leaves out the reports about the pipeline itself, and the server's
// error messages.
bool is_shown(const query::Report& report, const lake::Snapshot& snapshot) {
  const std::string& table = report.reads.front().name;
  return report.find_missing(snapshot.schemas) == nullptr && !is_bookkeeping_table(table) &&
         table != "error_log";
}

Json rows_of(query::Session& session, const query::Report& report, const query::ReportRequest& request) {
  std::string rows;
  session.select(session.report_sql(report, request),
                 *render::make_result_writer(render::ResultFormat::json, rows));
  return Json::raw(std::move(rows));
}

std::pair<Day, Day> first_and_last_day(const lake::Snapshot& snapshot, std::span<const query::Report> reports,
                                       Day today) {
  std::vector<Day> days;
  for (const query::Report& report : reports) {
    for (const lake::DataFile& file : query::files_of(snapshot, report.reads.front().name)) {
      days.push_back(file.day);
    }
  }
  if (days.empty()) days.push_back(today);
  return {std::ranges::min(days), std::ranges::max(days)};
}

// A panel is skipped if the condition uses a column that its table does not have. If every panel is skipped,
// that is a usage error.
Json panels_of(query::Session& session, const lake::Snapshot& snapshot, const query::ReportRequest& common,
               const query::TimeRange& range) {
  simdjson::dom::parser parser;
  Json::Members panels;
  std::optional<Error> first_error;
  for (const auto& [id, panel] : simdjson::dom::object(parser.parse(std::string(embedded::panels())))) {
    const query::Report report = query::Report::named(std::string_view(panel["report"]));
    if (!is_shown(report, snapshot)) continue;
    query::ReportRequest request = common.with_range(range);
    for (const auto& [name, value] : simdjson::dom::object(panel["options"])) {
      request.options.emplace(name, std::string_view(value));
    }
    if (const auto limit = request.options.extract("limit")) {
      request.limit = static_cast<uint64_t>(parse_digits(limit.mapped()).value_or(0));
    }
    try {
      Json::Members members{{"rows", rows_of(session, report, request)}};
      const auto comparison =
          query::Comparison::of(range, query::files_of(snapshot, report.reads.front().name), now());
      if (static_cast<bool>(panel["previous"]) && comparison.is_fair) {
        members.emplace_back("previous", rows_of(session, report, request.with_range(comparison.previous)));
        const auto [from, to] = comparison.previous.options();
        members.emplace_back("previous_range", Json::object({{"from", from}, {"to", to}}));
      }
      panels.emplace_back(id, Json::object(members));
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::usage) throw;
      if (!first_error) first_error = error;
    }
  }
  if (panels.empty() && first_error) throw Error(*first_error);
  return Json::object(panels);
}

// In JSON, `<` can occur only inside a string. Escaping it means that the data cannot close the script
// element.
std::string with_snapshot(std::string_view json) {
  const std::string_view slot = R"(<script id="snapshot" type="application/json">)";
  const std::string_view page = embedded::page();
  const size_t at = page.find(std::string(slot) + "null</script>");
  ensure(at != std::string_view::npos);
  std::string filled(page.substr(0, at + slot.size()));
  filled += replace_all(json, {{"<", R"(\u003c)"}});
  return filled.append(page.substr(at + slot.size() + std::string_view("null").size()));
}

}  // namespace

std::string make_page(const lake::Snapshot& snapshot, const query::SessionOptions& options,
                      const std::optional<query::Report>& report, query::ReportRequest request) {
  std::vector<query::Report> reports = report ? std::vector{*report} : query::Report::all();
  if (!report) std::erase_if(reports, [&](const query::Report& each) { return !is_shown(each, snapshot); });
  for (const auto& [name, value] : request.options) {
    // A panel's heading and columns are made for its own options.
    if (!report && name != "from" && name != "to" && name != "day" && name != "where") {
      throw usage_error("--" + name + " cannot be used with --html without a report name");
    }
  }
  query::TimeRange range = report.value_or(query::Report()).range(request);
  const lake::FileFilter requested = range.days();
  const auto [first, last] = first_and_last_day(snapshot, reports, request.zone.day_of(now()));
  const Day from = requested.from.value_or(std::min(first, requested.to.value_or(INT32_MAX)));
  const Day to = requested.to.value_or(std::max(last, from));
  range.from = range.from.value_or(query::start_of(from, request.zone));
  range.until = range.until.value_or(query::start_of(to + 1, request.zone));
  const auto bound = [&](Millis instant, Day day) {
    return range.partial_days().empty() ? format_day(day)
                                        : Zone(request.zone).format_local(instant).substr(0, 16);
  };

  query::Session session(snapshot, options);
  const Json results =
      report ? Json::object({{"report", report->name}, {"rows", rows_of(session, *report, request)}})
             : panels_of(session, snapshot, request, range);
  const auto where = request.options.value("where");
  return with_snapshot(Json::object({{"lake", Json::raw(describe_lake(snapshot, {}))},
                                     {"reports", Json::raw(describe_reports(snapshot))},
                                     {"from", bound(range.from.value_or(0), from)},
                                     {"to", bound(range.until.value_or(0), to)},
                                     {"where", where ? *where : Json()},
                                     {"made_at", format_instant(now())},
                                     {report ? "only" : "panels", results}})
                           .text());
}

}  // namespace logsmelt::server
