// Fills in a report's placeholders, and puts its views before it.
#include <fmt/format.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "query/agent_table.h"
#include "query/classified.h"
#include "query/reports/report.h"
#include "query/sql_text.h"
#include "query/views.h"

namespace logsmelt::query {
namespace {

// Maps each placeholder's name to its SQL.
using Placeholders = std::map<std::string, std::string, std::less<>>;

const Schema& first_table(const Report& report, std::span<const Schema> tables) {
  return *std::ranges::find(tables, report.reads.front().name, &Schema::table);
}

std::string auto_step(const TimeRange& range) {
  constexpr Millis kHour = 3'600'000;
  if (!range.from || (!range.until && range.partial_days().empty())) return "NULL";
  const Millis length = range.until.value_or(now()) - *range.from;
  if (length <= 6 * kHour) return "'minute'";
  return length <= (7 * kMillisPerDay) + kHour ? "'hour'" : "'day'";  // a day may have 25 hours
}

Placeholders selection(const Report& report, const ReportRequest& request, const Schema& table) {
  const TimeRange range = report.range(request);
  const lake::FileFilter days = range.days();
  const std::string input(trim(request.options.value("where").value_or("")));
  const std::string where = input.empty() ? "true" : fmt::format("({}\n)", input);
  const TimeSpan day = parse_span(request.options.value("day").value_or("yesterday"), request.zone, now());
  return {{"from", days.from ? sql_date(*days.from) : "DATE '-infinity'"},
          {"to", days.to ? sql_date(*days.to) : "DATE 'infinity'"},
          {"day", sql_date(Zone(request.zone).day_of(day.from))},
          {"times", fmt::format("({})", range.sql("ts"))},
          {"auto_step", auto_step(range)},
          {"where", where},
          {"limit", request.limit > 0 ? std::to_string(request.limit) : "NULL"},
          {"selection", fmt::format("({} AND {})", where, range.sql(table.fields.front().name))}};
}

void bind_parameters(const Report& report, const ReportRequest& request, Placeholders& values) {
  std::vector<std::string> flags{"--from", "--to", "--day", "--by", "--where", "--sort", "--compare"};
  for (const Parameter& parameter : report.parameters) flags.push_back("--" + parameter.name);
  for (const auto& [name, value] : request.options) {
    if (std::ranges::contains(flags, "--" + name)) continue;
    throw usage_error(fmt::format("the report `{}` has no option --{}", report.name, name))
        .hint("it takes " + join(flags, ", "));
  }
  for (const Parameter& parameter : report.parameters) {
    const auto input = request.options.value(parameter.name).or_else([&] { return parameter.default_value; });
    if (!input) {
      throw usage_error(
          fmt::format("the report `{}` needs {}", report.name,
                      report.is_own ? "--set " + parameter.name + "=VALUE" : "--" + parameter.name))
          .hint(parameter.help);
    }
    std::string name = parameter.name;
    std::ranges::replace(name, '-', '_');
    values[name] = parameter.sql(*input);
  }
}

Placeholders placeholders(const Report& report, const ReportRequest& request,
                          std::span<const Schema> tables) {
  std::vector<std::string> columns = report.grouping(request, tables);
  Placeholders values = selection(report, request, first_table(report, tables));
  bind_parameters(report, request, values);
  if (report.keys && !report.keys->empty()) {
    values["key"] = sql_identifier(columns.back());
    columns.resize(columns.size() - std::min(columns.size(), report.keys->size()));
  }
  values["by"] = "";
  for (const std::string& column : columns) values["by"] += sql_identifier(column) + ", ";
  if (report.counts_users) {
    values["user"] = fmt::format("_app_user({}, appid, deviceid, userid)", values["users"]);
  }
  const std::string unit = report.period(request);
  values["unit"] = sql_string(unit);
  values["period"] = unit == "all" ? "" : "period, ";
  return values;
}

// Other braces stay, because structs and regular expressions have them too.
std::string filled_in(std::string_view text, const Placeholders& values) {
  std::string sql;
  for (size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
    const size_t close = text.find('}', open);
    const auto value =
        close == std::string_view::npos ? values.end() : values.find(text.substr(open + 1, close - open - 1));
    sql.append(text.substr(0, open)).append(value == values.end() ? "{" : value->second);
    text.remove_prefix(1 + (value == values.end() ? open : close));
  }
  return sql.append(text);
}

// ", NULL::TYPE AS name" for each optional column of a table that `stored` lacks.
std::string missing_columns(std::string_view declared, const Schema& stored) {
  std::string list;
  for (const std::string& column : split_list(declared)) {
    const std::string name = column.substr(0, column.find(' '));
    if (!stored.find(name)) list += fmt::format(", NULL::{} AS {}", column.substr(name.size()), name);
  }
  return list;
}

// ", VALUE AS name" for each parameter of events among the columns of --by.
std::string parameter_columns(std::span<const std::string> grouping) {
  std::string list;
  for (const std::string& column : grouping) {
    if (!column.starts_with(kParameterPrefix)) continue;
    list += fmt::format(", {}[{}] AS {}", kEventParameters,
                        sql_string(without_prefix(column, kParameterPrefix)), sql_identifier(column));
  }
  return list;
}

// Views that stand for the optional tables other than the first, where the lake lacks them or their columns.
std::string optional_tables(const Report& report, std::span<const Schema> tables) {
  std::string views;
  for (const auto& [table, declared] : report.optional) {
    const auto stored = std::ranges::find(tables, table, &Schema::table);
    if (stored == tables.end()) {
      views += fmt::format(",\n{} AS (SELECT NULL::DATE AS date{} WHERE false)", table,
                           missing_columns(declared, {}));
    } else if (const std::string missing = missing_columns(declared, *stored);
               !missing.empty() && table != report.reads.front().name) {
      views += fmt::format(",\n{0} AS NOT MATERIALIZED (SELECT *{1} FROM main.{0})", table, missing);
    }
  }
  return views;
}

std::string with_agent_columns(const std::string& rows, const Report::Source& source) {
  if (source.agent_columns.empty()) return rows;
  return fmt::format("{} LEFT JOIN (SELECT user_agent, {} FROM {}) USING (user_agent)", rows,
                     join(source.agent_columns, ", "), AgentTable::kName);
}

// The text after SELECT in the `history` view.
std::string history(const Report& report, const Schema& table, std::span<const std::string> grouping,
                    const Report::Source& source) {
  std::string columns = "*" + parameter_columns(grouping);
  if (report.counts_users) {
    columns += missing_columns("userid VARCHAR", table) + ", hash(*COLUMNS(*)) AS _tie";
  }
  for (const auto& [name, declared] : report.optional) {
    if (name == table.table) columns += missing_columns(declared, table);
  }
  if (table.table != lake::kScoredTable) return columns + " FROM " + sql_identifier(table.table);
  if (!source.summary) {
    columns +=
        ", 1::BIGINT AS _weight, hash(client_ip, user_agent) AS _visitor, " + std::string(kAddressColumns);
  }
  return with_agent_columns(
      fmt::format("{} FROM ({})", columns, source.summary.value_or(source.rows.value_or("FROM hits"))),
      source);
}

// A user's query that names the tables themselves gets the rows that the options select.
std::string with_filtered_tables(const Report& report, const ReportRequest& request,
                                 std::span<const Schema> tables, const std::string& select) {
  const Words words = words_of(report.body);
  std::vector<std::string> views;
  for (const Schema& table : tables) {
    if (!words.contains(table.table)) continue;
    views.push_back(fmt::format("{} AS NOT MATERIALIZED ({})", sql_identifier(table.table),
                                &table == &first_table(report, tables)
                                    ? "SELECT COLUMNS('^[^_]') FROM selected"
                                    : fmt::format("FROM main.{} WHERE {}", sql_identifier(table.table),
                                                  report.range(request).sql(table.fields.front().name))));
  }
  if (report.counts_visits()) {
    views.emplace_back("visits AS NOT MATERIALIZED (SELECT COLUMNS('^[^_]') FROM selected_visits)");
  }
  return fmt::format("SELECT * FROM ({}{} SELECT * FROM ({}\n))\n", views.empty() ? "" : "WITH ",
                     join(views, ", "), select);
}

}  // namespace

bool Report::has_minutes(const ReportRequest& request) const {
  return body.contains("{auto_step}") && request.options.value("step").value_or("auto") == "auto" &&
         auto_step(range(request)) == "'minute'";
}

std::string Report::select(const ReportRequest& request, std::span<const Schema> tables) const {
  const Placeholders values = placeholders(*this, request, tables);
  if (is_own && !values.at("by").empty() && !body.contains("{by}")) {
    throw usage_error(fmt::format("{} has no place for --by", name)).hint("write {by} after its SELECT");
  }
  const bool takes_times =
      is_own || body.contains("selected") || body.contains("classified") || body.contains("{selection}");
  if (!takes_times && !range(request).partial_days().empty()) {
    throw usage_error(fmt::format("the report `{}` takes whole days as --from and --to", name));
  }
  return filled_in(body, values);
}

std::string Report::sql(const ReportRequest& request, std::span<const Schema> tables,
                        const Source& source) const {
  Placeholders values = placeholders(*this, request, tables);
  const std::string period_column =
      period(request) == "all"
          ? ""
          : fmt::format("period_start(date, {}, {}) AS period, ", values["unit"], values["week_start"]);
  std::string sql = fmt::format(
      "WITH RECURSIVE history AS NOT MATERIALIZED (SELECT {}{}),\n"
      "selected AS NOT MATERIALIZED (SELECT * FROM history WHERE {})",
      period_column, history(*this, first_table(*this, tables), grouping(request, tables), source),
      values["selection"]);
  if (is_classified) {
    if (source.summary || judges_visits) {
      sql += fmt::format(",\nclassified AS NOT MATERIALIZED (SELECT *{} FROM selected)",
                         source.summary ? "" : ", _is_crawler AS is_crawler");
    } else {
      sql += ",\n" + classified_sql(tables, values["from"], values["to"]);
    }
  }
  if (is_classified && body.contains("flagged_hits")) {
    sql += fmt::format(
        ",\nflagged_hits AS NOT MATERIALIZED ({})",
        source.clients
            ? fmt::format("FROM ({}) WHERE is_crawler", *source.clients)
            : "SELECT date, client_ip, 1 AS _weight FROM hits JOIN flagged_periods "
              "ON client_key = client_of(client_ip) AND ts >= flagged_from AND ts < flagged_until");
  }
  if (counts_visits()) {
    sql +=
        fmt::format(",\nselected_visits AS NOT MATERIALIZED (SELECT {}* FROM {} WHERE {} AND {})",
                    period_column, with_agent_columns("_visits", source), range(request).sql("started_at"),
                    source.filters_by_request ? "_visit IN (SELECT _visit FROM selected)" : values["where"]);
  }
  sql += optional_tables(*this, tables);
  const std::string filled = select(request, tables);
  if (is_own) {
    sql += "\n" + with_filtered_tables(*this, request, tables, filled);
  } else {
    sql.append(filled.starts_with("WITH") ? "," : "\n").append(without_prefix(filled, "WITH"));
  }
  return request.limit > 0 ? fmt::format("{}LIMIT {}", sql, request.limit) : sql;
}

}  // namespace logsmelt::query
