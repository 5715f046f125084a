#include "alerts/queries.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/text.h"
#include "query/sql_text.h"

namespace logsmelt::alerts {
namespace {

using query::sql_identifier;

// A server's clock may be a little ahead, but a line from the far future must not be in every window.
constexpr Millis kClockTolerance = 60'000;

std::string sql_instant(Millis time) {
  return fmt::format("make_timestamptz({}::BIGINT)", time * 1000);
}

// The condition on `date` keeps the files of other days closed.
std::string in_window(const Alert& alert, const QueryScope& scope) {
  Zone zone = scope.zone;
  const Millis from = scope.end - alert.delay - alert.window;
  const Millis until = alert.delay > 0 ? scope.end - alert.delay : scope.end + kClockTolerance;
  return fmt::format("(date BETWEEN {} AND {} AND ts >= {} AND ts < {})", query::sql_date(zone.day_of(from)),
                     query::sql_date(zone.day_of(until)), sql_instant(from), sql_instant(until));
}

// The newline ends a comment.
std::string and_where(const Alert& alert) {
  return alert.where.empty() ? "" : fmt::format(" AND ({}\n)", alert.where);
}

const Schema& required_table(const Alert& alert, const QueryScope& scope) {
  const std::string name = table_of(alert, scope);
  const auto found = std::ranges::find(scope.tables, name, &Schema::table);
  if (found != scope.tables.end()) return *found;
  const std::vector<std::string> names(std::from_range, scope.tables | std::views::transform(&Schema::table));
  std::string hint = suggest(name, names);
  if (alert.condition == Alert::Condition::new_crash) hint = "it comes from --collect or --preset app";
  if (alert.condition == Alert::Condition::new_crawler) {
    hint = "crawler detection makes it, and is off in this pipeline";
  }
  throw failure(fmt::format("the lake has no table `{}`", name)).hint(hint);
}

void require_column(const Schema& table, std::string_view column) {
  if (table.find(column)) return;
  std::string hint = suggest(column, table.names());
  if (column == "request_time") hint = "add $request_time to the log format";
  if (column == "sender") hint = "only logs that `serve --receive` takes have it";
  throw failure(fmt::format("the table `{}` has no column `{}`", table.table, column)).hint(hint);
}

std::string group_key(const Alert& alert, const Schema& table) {
  std::vector<std::string> parts;
  for (const std::string& column : alert.by) {
    require_column(table, column);
    parts.push_back(fmt::format("coalesce(nullif({}::VARCHAR, ''), '-')", sql_identifier(column)));
  }
  return parts.empty() ? "''" : fmt::format("left(concat_ws(' ', {}), 100)", join(parts, ", "));
}

// These come first, because a group that the limit cut off would seem to have no traffic. In hexadecimal, no
// text from a log becomes part of the SQL.
std::string is_tracked(const AlertState& state) {
  std::string list = "''";
  for (const auto& [key, group] : state.groups) {
    list += fmt::format(", '{}'", to_hex({reinterpret_cast<const unsigned char*>(key.data()), key.size()}));
  }
  return fmt::format("lower(hex(_key)) IN ({})", list);
}

// It is exact, and needs memory for each distinct millisecond instead of for each request.
std::string p95_groups(const std::string& key, const std::string& rows) {
  return fmt::format(
      "SELECT _key, max(total) AS _requests, min(millis) FILTER (100 * so_far >= 95 * total) AS _value, '' "
      "AS _detail "
      "FROM (SELECT *, sum(n) OVER (PARTITION BY _key ORDER BY millis) AS so_far, sum(n) OVER (PARTITION BY "
      "_key) AS total "
      "FROM (SELECT {} AS _key, try_cast(request_time * 1000 AS BIGINT) AS millis, count(*) AS n {} GROUP BY "
      "ALL) "
      "WHERE millis >= 0) GROUP BY _key",
      key, rows);
}

std::string groups_sql(const Alert& alert, const AlertState& state, const QueryScope& scope) {
  const Schema& table = required_table(alert, scope);
  const std::string key = group_key(alert, table);
  const std::string rows = fmt::format("FROM {} WHERE {}{}", sql_identifier(table.table),
                                       in_window(alert, scope), and_where(alert));
  std::string groups = fmt::format(
      "SELECT {} AS _key, count(*) AS _requests, 0 AS _value, '' AS _detail {} GROUP BY 1", key, rows);
  std::string is_over = "false";
  if (alert.condition == Alert::Condition::p95) {
    require_column(table, "request_time");
    groups = p95_groups(key, rows);
    is_over = fmt::format("_value > {}", alert.above);
  } else if (alert.condition == Alert::Condition::server_errors) {
    require_column(table, "status");
    groups = fmt::format(
        "SELECT {0} AS _key, count(*) AS _requests, count(*) FILTER ({1}) AS _value, "
        "(approx_top_k(concat_ws(' ', status, {2}), 10) FILTER ({1}))[1] AS _detail {3} GROUP BY 1",
        key, "status BETWEEN 500 AND 599", table.find("path") ? "left(path, 100)" : "NULL", rows);
    is_over = fmt::format("100 * _value > {} * _requests", alert.above);
  }
  return fmt::format("FROM ({}) ORDER BY {} DESC, {} DESC, _requests DESC, _key", groups, is_tracked(state),
                     is_over);
}

// Something is new if it has no row in the `window` before `new_since`.
std::string newcomers_sql(const Alert& alert, const AlertState& state, const QueryScope& scope) {
  const Schema& table = required_table(alert, scope);
  const std::string rows =
      fmt::format("FROM {} WHERE date >= {}{}", table.table,
                  query::sql_date(Zone(scope.zone).day_of(state.new_since - alert.window)), and_where(alert));
  const std::string newest = fmt::format("HAVING _first >= {} ORDER BY _first DESC, 1", state.new_since);
  if (alert.condition == Alert::Condition::new_crawler) {
    // Verdicts of early versions lack reason_zh.
    return fmt::format(
        "SELECT client, epoch_ms(min(ts)) AS _first, arg_max(reason, score) AS en, arg_max({}, score) AS zh "
        "{} "
        "GROUP BY 1 {}",
        table.find("reason_zh") ? "coalesce(reason_zh, reason)" : "reason", rows, newest);
  }
  // An app reports a crash at its next launch, so the time of the upload counts.
  return fmt::format(
      "SELECT id, _first, concat(what, ' (devices: ', devices, ')') AS en, concat(what, '（', devices, ' "
      "台设备）') AS zh "
      "FROM (SELECT _cause_id(appid, _cause) AS id, epoch_ms(min(received_ts)) AS _first, count(DISTINCT "
      "deviceid) AS devices, "
      "left(concat_ws(' ', any_value(appid), arg_min(appversion, received_ts), "
      "array_to_string(string_split(any_value(_cause), chr(10))[1:2], ' at ')), 160) AS what "
      "FROM (SELECT error_cause(errorbrief, errordetail) AS _cause, * {}) GROUP BY 1 {}) ORDER BY _first "
      "DESC, id",
      rows, newest);
}

}  // namespace

std::string table_of(const Alert& alert, const QueryScope& scope) {
  if (alert.condition == Alert::Condition::new_crawler) return "verdicts";
  if (alert.condition == Alert::Condition::new_crash) return "apperrorlogs";
  if (!alert.table.empty()) return alert.table;
  // Two runs with different presets may share the alert, so the lake decides.
  return std::ranges::contains(scope.tables, "hits", &Schema::table) ? "hits" : scope.requests;
}

std::string alert_sql(const Alert& alert, const AlertState& state, const QueryScope& scope) {
  if (alert.condition == Alert::Condition::sql) {
    return replace_all(alert.sql, {{"{window}", in_window(alert, scope)}});
  }
  return alert.announces() ? newcomers_sql(alert, state, scope) : groups_sql(alert, state, scope);
}

}  // namespace logsmelt::alerts
