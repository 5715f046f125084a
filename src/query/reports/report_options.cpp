// What a request's options mean for a report.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"
#include "query/computed_columns.h"
#include "query/reports/report.h"

namespace logsmelt::query {
namespace {

// Short names that --by accepts for columns. A real column with the same name takes priority.
using Alias = std::pair<std::string_view, std::string_view>;
constexpr std::array kAliases{
    Alias{"app", "appid"},          Alias{"tenant", "tenantid"},      Alias{"version", "appversion"},
    Alias{"channel", "appchannel"}, Alias{"platform", "appplatform"}, Alias{"region", "country"},
    Alias{"region", "province"},    Alias{"client", "client_ip"}};

// The name of an event's parameter keeps its case. In double quotes, it may have commas and outer spaces.
std::vector<std::string> names_in_by(const ReportRequest& request) {
  static const RE2 item(
      R"re((?i)[\s,]*(?:param\."((?:[^"]|"")*)"\s*(?:,|$)|param\.([^,]*)|([^,\s][^,]*)))re");
  const std::string list = request.options.value("by").value_or("");
  std::string_view rest = list;
  std::vector<std::string> names;
  for (std::string quoted, plain, column; RE2::Consume(&rest, item, &quoted, &plain, &column);) {
    const std::string parameter = replace_all(quoted, {{"\"\"", "\""}}).append(trim(plain));
    names.push_back(column.empty() ? std::string(kParameterPrefix) + parameter : lower_case(trim(column)));
  }
  return names;
}

bool is_period(std::string_view name) {
  return name == "day" || name == "week" || name == "month";
}

std::vector<std::string> resolve_columns(const std::string& name, const Schema& table) {
  if (table.find(name) || (is_reserved_column(name) && (name == "date" || table.table != "visits"))) {
    return {name};
  }
  std::vector<std::string> columns;
  std::vector<std::string> known = table.names();
  if (table.find(kEventParameters)) {
    if (name.starts_with(kParameterPrefix)) return {name};
    known.push_back(std::string(kParameterPrefix) + "NAME");
  }
  for (const auto& [alias, column] : kAliases) {
    if (!table.find(column)) continue;
    if (alias == name) columns.emplace_back(column);
    if (!std::ranges::contains(known, alias)) known.emplace_back(alias);
  }
  if (!columns.empty()) return columns;
  throw usage_error(fmt::format("`{}` has no column `{}`", table.table, name)).hint(suggest(name, known));
}

}  // namespace

std::vector<std::string> Report::grouping(const ReportRequest& request,
                                          std::span<const Schema> tables) const {
  check_required_tables(tables);
  const Schema& first = *std::ranges::find(tables, reads.front().name, &Schema::table);
  const Schema table = counts_visits() ? visit_columns(first) : with_computed_columns(first);
  std::vector<std::string> names = names_in_by(request);
  if (std::ranges::contains(parameters, "period", &Parameter::name)) std::erase_if(names, is_period);
  std::vector<std::string> columns;
  for (const std::string& asked : names.empty() ? default_by : names) {
    for (const std::string& column : resolve_columns(asked, table)) {
      const auto same = std::ranges::find(columns, lower_case(column), lower_case);
      if (same == columns.end()) {
        columns.push_back(column);
      } else if (*same != column) {
        throw usage_error(fmt::format("`{}` and `{}` differ only in case", *same, column))
            .hint("group by one of them at a time");
      }
    }
  }
  for (const std::string& key : keys.value_or(std::vector<std::string>())) {
    const std::vector<std::string_view> choices = split(key, '|');
    const auto asked = std::ranges::find_first_of(choices, columns);
    const std::string chosen(asked == choices.end() ? choices.front() : *asked);
    std::erase(columns, chosen);
    columns.push_back(chosen);
  }
  return columns;
}

std::string Report::period(const ReportRequest& request) const {
  const auto declared = std::ranges::find(parameters, "period", &Parameter::name);
  if (declared == parameters.end()) return "all";
  std::optional<std::string> chosen = request.options.value("period").transform(lower_case);
  for (const std::string& word : names_in_by(request)) {
    if (!is_period(word)) continue;
    if (chosen && chosen != word) {
      throw usage_error(fmt::format("the period cannot be both {} and {}", *chosen, word));
    }
    chosen = word;
  }
  return chosen.value_or(declared->default_value.value_or(""));
}

TimeRange Report::range(const ReportRequest& request) const {
  TimeRange range =
      TimeRange::parse(request.options.value("from"), request.options.value("to"), request.zone);
  const auto day = request.options.value("day");
  if (!day) return range;
  const TimeSpan span = parse_span(*day, request.zone, now());
  if (span.length() == 0) {
    throw usage_error(fmt::format("`{}` is not a day", *day)).hint("give a time with --from and --to");
  }
  if (body.contains("{day}")) return range;
  range.from = std::max(range.from.value_or(span.from), span.from);
  range.until = std::min(range.until.value_or(span.until), span.until);
  return range;
}

const Report::Table* Report::find_missing(std::span<const Schema> tables) const {
  const auto found = std::ranges::find_if(reads, [&](const Table& table) {
    const auto stored = std::ranges::find(tables, table.name, &Schema::table);
    return stored == tables.end() || !(table.column.empty() || stored->find(table.column));
  });
  return found == reads.end() ? nullptr : &*found;
}

void Report::check_required_tables(std::span<const Schema> tables) const {
  const Table* table = find_missing(tables);
  if (table == nullptr) return;
  const bool has_table = std::ranges::contains(tables, table->name, &Schema::table);
  throw failure(fmt::format("the lake has no {} `{}`, which the report `{}` reads",
                            has_table ? "column" : "table", has_table ? table->column : table->name, name))
      .hint(fmt::format("it is filled by `{}`", table->filled_by));
}

}  // namespace logsmelt::query
