#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "cli/console.h"
#include "cli/lake_options.h"
#include "cli/report_message.h"
#include "cli/report_output.h"
#include "core/error.h"
#include "core/text.h"
#include "query/comparison.h"
#include "query/views.h"
#include "render/changes.h"
#include "server/page.h"

namespace logsmelt::cli {
namespace {

void list_reports(render::ResultFormat format) {
  File out = File::standard_output();
  const auto writer = render::make_result_writer(format, out);
  writer->begin({"name", "definition"});
  for (query::Report& report : query::Report::all()) {
    if (format != render::ResultFormat::table) std::ranges::replace(report.definition, '\n', ' ');
    for (const std::string_view line : split(report.definition, '\n')) {
      writer->row(
          std::array{render::Cell::of(std::exchange(report.name, "")), render::Cell::of(std::string(line))});
    }
  }
  writer->end();
}

// Returns an option for each parameter that any report declares.
std::vector<Option> parameter_options() {
  std::map<std::string, std::vector<std::pair<std::string, query::Parameter>>> uses;
  for (const query::Report& report : query::Report::all()) {
    for (const query::Parameter& parameter : report.parameters) {
      uses[parameter.name].emplace_back(report.name, parameter);
    }
  }
  std::vector<Option> options;
  for (const auto& [name, users] : uses) {
    std::map<std::string, std::vector<std::string>> by_default;
    for (const auto& [report, parameter] : users) {
      const auto label = parameter.default_value.transform(
          [](const std::string& value) { return value.empty() ? "Only" : "Default " + value; });
      by_default[label.value_or("Required")].push_back(report);
    }
    const query::Parameter& first = users.front().second;
    std::string help = first.help;
    const bool is_choice = first.kind.contains('|');
    const auto has_same_kind = [&](const auto& user) { return user.second.kind == first.kind; };
    if (is_choice && std::ranges::all_of(users, has_same_kind)) {
      help += ": " + replace_all(first.kind, {{"|", ", "}});
    }
    for (const auto& [label, reports] : by_default) {
      help += fmt::format(". {} for {}", label, join(reports, ", "));
    }
    options.push_back({.name = "--" + name,
                       .value = is_choice ? "NAME" : first.kind,
                       .help = help,
                       .group = "For some reports"});
  }
  return options;
}

// The options that are passed to Report::sql().
std::vector<Option> request_options() {
  std::vector<Option> options = with_range_options({
      {.name = "--day",
       .value = "DAY",
       .help = "Only this day; for kpi, the day to show next to the total (default: yesterday)"},
      {.name = "--by",
       .value = "COLUMN",
       .help = "Also group by these columns, such as host or a label; for apps, also app, tenant, version, "
               "channel, "
               "platform, region, or param.NAME for a parameter of events"},
      {.name = "--where", .value = "SQL", .help = "Only the rows that match this SQL condition"},
      {.name = "--sort",
       .value = "COLUMN",
       .help = "Sort by this column: numbers downwards, texts upwards. Add :asc or :desc to choose"},
      {.name = "--compare", .value = "", .help = "Show each number's change from the period before"},
  });
  std::ranges::move(parameter_options(), std::back_inserter(options));
  return options;
}

query::ReportRequest request_from(const Arguments& arguments, const Zone& zone) {
  query::ReportRequest request{.options = {}, .zone = zone};
  for (const Option& option : request_options()) {
    if (!arguments.has(option.name)) continue;
    if (option.value.empty()) {
      request.options[option.name.substr(2)] = "true";
      continue;
    }
    const bool is_list = option.name == "--by" || option.value.contains(',');
    request.options[option.name.substr(2)] =
        is_list ? join(arguments.all(option.name), ",") : arguments.all(option.name).back();
  }
  for (const std::string& pair : arguments.all("--set")) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos) throw usage_error("--set takes NAME=VALUE");
    request.options[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  return request;
}

query::Report report_named(const std::string& name, const Arguments& arguments) {
  if (!lower_case(name).ends_with(".sql") && !name.contains('/')) return query::Report::named(name);
  return query::Report::from_file(name,
                                  query::queryable_tables(lake::Lake::open(lake_from(arguments)).snapshot()));
}

void explain_comparison(const query::Report& report, const query::ReportRequest& request,
                        const lake::Snapshot& snapshot, render::ResultFormat format) {
  const std::vector<lake::DataFile> files = query::files_of(snapshot, report.reads.front().name);
  const auto comparison = query::Comparison::of(report.range(request), files, now());
  const auto local = [&](const std::optional<Millis>& time) {
    return Zone(request.zone).format_local(time.value_or(0));
  };
  auto [from, to] = comparison.previous.options();
  if (!comparison.previous.partial_days().empty()) {
    from = local(comparison.previous.from);
    to = local(comparison.previous.until);
  }
  if (!comparison.is_fair && !files.empty()) {
    print_note(fmt::format(
        "no change is shown, because too little is logged of this period or of {} to {}; the lake "
        "runs from {} to {}",
        from, to, format_day(files.front().day), format_day(files.back().day)));
  } else if (format == render::ResultFormat::table) {
    print_note(fmt::format("compared with {} to {}{}", from, to,
                           comparison.is_cut ? ", as far as this period is logged" : ""));
  }
}

int write_page(const Arguments& arguments) {
  lake::Lake lake = lake::Lake::open(lake_from(arguments));
  const std::optional<query::Report> report = arguments.find("NAME").transform(
      [&](const std::string& name) { return report_named(name, arguments); });
  query::ReportRequest request = request_from(arguments, lake.zone());
  for (const std::string flag : {"--format", "--limit", "--by"}) {
    if (!arguments.has(flag) || (report && flag != "--format")) continue;
    throw usage_error(
        fmt::format("{} cannot be used with --html{}", flag, report ? "" : " without a report name"));
  }
  request.limit = ReportOutput::limit_from(arguments, report && report->ranked ? "1000" : "0");
  const Path file = arguments.find("--html").value_or("");
  replace_file(file, server::make_page(snapshot_from(lake, arguments), session_options_from(arguments),
                                       report, request));
  print_note("wrote " + file.string());
  return 0;
}

void explain_empty_result(const lake::Snapshot& snapshot, const std::string& table) {
  std::set<Day> days;
  for (const lake::DataFile& file : snapshot.files) {
    if (file.table == table) days.insert(file.day);
  }
  print_note(days.empty() ? fmt::format("the table `{}` is empty", table)
                          : fmt::format("nothing matches; the table `{}` runs from {} to {}", table,
                                        format_day(*days.begin()), format_day(*days.rbegin())));
}

int send_report(const Arguments& arguments) {
  for (const char* flag : {"--html", "--format"}) {
    if (arguments.has(flag)) throw usage_error(fmt::format("{} cannot be used with --send", flag));
  }
  const auto name = arguments.find("NAME");
  if (!name) throw usage_error("--send needs the name of a report").hint("`logsmelt report` lists them");
  query::Report report = report_named(*name, arguments);
  lake::Lake lake = lake::Lake::open(lake_from(arguments));
  const query::ReportRequest request = request_from(arguments, lake.zone());
  if (report.period(request) != "all") report.ranked = false;
  auto owned = std::make_unique<ReportMessage>(report, arguments);
  ReportMessage& message = *owned;
  std::unique_ptr<render::ResultWriter> writer = std::move(owned);
  if (request.compares()) writer = render::with_changes_beside(std::move(writer));
  {
    // The snapshot ends before the post, so that a slow receiver does not keep merges waiting.
    const lake::Snapshot snapshot = snapshot_from(lake, arguments);
    query::Session session(snapshot, session_options_from(arguments));
    session.select(session.report_sql(report, request), *writer);
  }
  return message.send(report, request);
}

int run_report(const Arguments& arguments) {
  const auto name = arguments.find("NAME");
  if (arguments.has("--send")) return send_report(arguments);
  if (arguments.has("--config")) throw usage_error("--config goes with --send");
  if (arguments.has("--html")) return write_page(arguments);
  if (!name) {
    list_reports(format_from(arguments));
    return 0;
  }
  query::Report report = report_named(*name, arguments);
  lake::Lake lake = lake::Lake::open(lake_from(arguments));
  query::ReportRequest request = request_from(arguments, lake.zone());
  // Truncating a ranking that is grouped by period would drop the later periods.
  if (report.period(request) != "all") report.ranked = false;
  ReportOutput output(report, arguments);
  request.limit = output.rows_to_fetch();

  const lake::Snapshot snapshot = snapshot_from(lake, arguments);
  query::Session session(snapshot, session_options_from(arguments));
  session.select(session.report_sql(report, request), output);
  note_memory_floor(session);
  if (report.judges_visits && session.damaged_files() > 0) {
    print_warning("the lake has damaged files, so visits were judged without them; run `logsmelt repair`");
  }
  if (report.judges_visits && session.is_mostly_proxied()) {
    print_note(
        "most addresses in this log are a proxy's or a CDN's, so nobody is judged by address, and one reader "
        "may count as several; --trusted-proxy finds the readers, but only in lines that have "
        "X-Forwarded-For");
  }
  if (request.compares()) explain_comparison(report, request, snapshot, format_from(arguments));
  const bool is_table = format_from(arguments) == render::ResultFormat::table;
  if (!output.is_empty()) {
    if (is_table && !report.note.empty()) print_note(report.note);
    return 0;
  }
  if (const std::string why = is_table || arguments.has("--where") ? session.why_empty(report, request) : "";
      !why.empty()) {
    print_note(why);
  } else if (is_table) {
    explain_empty_result(snapshot, report.reads.front().name);
  }
  return 0;
}

}  // namespace

Command report_command() {
  std::vector<std::string> names;
  for (const query::Report& report : query::Report::all()) names.push_back(report.name);
  std::vector<Option> options = request_options();
  options.insert(options.begin(), {.name = "NAME", .value = "NAME", .help = join(names, ", ")});
  options.push_back(
      {.name = "--set", .value = "NAME=VALUE", .help = "A parameter of your own report. Repeatable"});
  options.push_back(ReportOutput::limit_option());
  options.push_back(
      {.name = "--html",
       .value = "FILE",
       .help =
           "Write the report as a standalone HTML page. Without a report name, write the whole dashboard"});
  options.push_back(
      {.name = "--send",
       .value = "WEBHOOK",
       .help = "Post the report to this webhook of --config, instead of printing it. Repeatable"});
  options.push_back(
      {.name = "--config", .value = "FILE", .help = "A pipeline file, for its [webhook.NAME] sections"});
  return {.name = "report",
          .summary = "Print a named report, or your own .sql file, from the lake. Without a name, list them",
          .examples =
              "logsmelt report traffic --from 2025-03-01 --to yesterday\n"
              "logsmelt report pages --day today --where \"country_code = 'CN'\" --limit 10\n"
              "logsmelt report sources --from last-week --to last-week --compare\n"
              "logsmelt report failures --from \"2025-03-14 06:40\" --to \"2025-03-14 06:45\"\n"
              "logsmelt report retention --period week --by app,channel\n"
              "logsmelt report events --by param.plan --sum amount --period week\n"
              "logsmelt report funnel --steps view_item,add_to_cart,pay --window 1h\n"
              "logsmelt report overview --day yesterday --compare --send ops --config site.toml\n"
              "logsmelt report --html march.html --from 2025-03-01 --to 2025-03-31",
          .options = with_query_options(with_visit_options(std::move(options))),
          .run = run_report};
}

}  // namespace logsmelt::cli
