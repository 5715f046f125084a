#include "alerts/readings.h"

#include <fmt/format.h>

#include <algorithm>

#include "alerts/queries.h"
#include "alerts/wording.h"
#include "core/text.h"

namespace logsmelt::alerts {
namespace {

int64_t number_in(const ResultRow& row, size_t column) {
  return parse_digits(row.at(column).second).value_or(0);
}

Reading traffic_reading(const Alert& alert, const std::string& key, int64_t requests) {
  return {.item = {.key = key, .text = traffic_text(alert, requests)}, .holds = requests < alert.below};
}

// Only a group that has had traffic can lose it. So old logs, and a host that one scanner made up, never
// fire.
std::vector<Reading> read_traffic(const Alert& alert, const std::vector<ResultRow>& rows, AlertState& state,
                                  Millis time) {
  std::map<std::string, int64_t> requests;
  for (const ResultRow& row : rows) {
    const std::string& key = row.front().second;
    requests[key] = number_in(row, 1);
    if (requests[key] < std::max(alert.min_requests, alert.below)) continue;
    if (Group* group = track(state, key, time)) group->is_expected = true;
  }
  std::vector<Reading> readings;
  for (auto& [key, group] : state.groups) {
    if (requests[key] > 0) group.seen_at = time;
    readings.push_back(traffic_reading(alert, key, requests[key]));
  }
  return readings;
}

// As in "host=a.example, n=3". `erase` finds an ID only after its column's name.
std::string cells_text(const ResultRow& row, const std::function<bool(const std::string&)>& is_wanted) {
  std::vector<std::string> cells;
  for (const auto& [name, value] : row) {
    if (is_wanted(lower_case(name))) cells.push_back(fmt::format("{}={}", name, value.empty() ? "-" : value));
  }
  return join(cells, ", ");
}

}  // namespace

Group* track(AlertState& state, const std::string& key, Millis time) {
  if (state.groups.size() >= kMostGroups && !state.groups.contains(key)) return nullptr;
  return &state.groups.try_emplace(key, Group{.seen_at = time}).first->second;
}

std::vector<Reading> read_groups(const Alert& alert, const std::vector<ResultRow>& rows, AlertState& state,
                                 Millis time) {
  if (alert.watches_silence()) return read_traffic(alert, rows, state, time);
  std::vector<Reading> readings;
  for (const ResultRow& row : rows) {
    const std::string& key = row.front().second;
    const int64_t requests = number_in(row, 1);
    const int64_t value = number_in(row, 2);
    // A site that fails loses its traffic, and that must not pass for a recovery.
    const auto group = state.groups.find(key);
    if (group != state.groups.end()) group->second.seen_at = time;
    if (requests < alert.min_requests && (group == state.groups.end() || !group->second.is_firing)) continue;
    if (alert.condition == Alert::Condition::p95) {
      readings.push_back({.item = {.key = key, .text = p95_text(alert, value, requests)},
                          .holds = static_cast<double>(value) > alert.above});
    } else {
      readings.push_back(
          {.item = {.key = key, .text = server_errors_text(alert, value, requests, row.at(3).second)},
           .holds = 100 * static_cast<double>(value) > alert.above * static_cast<double>(requests)});
    }
  }
  return readings;
}

std::vector<Reading> read_own_query(const Alert& alert, const std::vector<ResultRow>& rows, AlertState& state,
                                    Millis time) {
  constexpr size_t kLongestText = 400;
  const auto is_key = [&](const std::string& name) { return std::ranges::contains(alert.by, name); };
  std::vector<Reading> readings;
  std::map<std::string, size_t> places;
  std::map<std::string, size_t> counts;
  for (const std::string& column : alert.by) {
    const auto is_named = [&](const auto& cell) { return lower_case(cell.first) == column; };
    if (rows.empty() || std::ranges::any_of(rows.front(), is_named)) continue;
    throw failure(fmt::format("the query's result has no column `{}`, which `by` names", column));
  }
  for (const ResultRow& row : rows) {
    const std::string key = cells_text(row, is_key);
    const auto [place, is_new] = places.try_emplace(key, readings.size());
    if (is_new) readings.push_back({.item = {.key = key}, .holds = true});
    ++counts[key];
    Text& text = readings[place->second].item.text;
    text.zh = text.en =
        shortened(text.en + (is_new ? "" : "; ") + cells_text(row, std::not_fn(is_key)), kLongestText);
  }
  for (Reading& reading : readings) {
    const size_t count = counts[reading.item.key];
    if (count == 1) continue;
    Text& text = reading.item.text;
    const std::string number = format_count(count) + (rows.size() >= kMostGroups ? "+" : "");
    text = {.en = fmt::format("{} rows: {}", number, text.en),
            .zh = fmt::format("{} 行：{}", number, text.zh)};
  }
  for (auto& [key, group] : state.groups) {
    // A result that was cut does not show that a group is gone.
    if (!places.contains(key) && rows.size() >= kMostGroups) continue;
    group.seen_at = time;
    if (places.contains(key)) continue;
    readings.push_back(
        {.item = {.key = key, .text = {.en = "the query returns no row", .zh = "查询不再返回结果"}}});
  }
  return readings;
}

// Rows may be stored a day late. Beyond that, and beyond the limit of the query, nothing is remembered.
std::vector<Item> take_newcomers(const std::vector<ResultRow>& rows, AlertState& state, Millis time) {
  std::vector<Item> items;
  for (const ResultRow& row : rows) {
    if (!state.announced.try_emplace(row.front().second, number_in(row, 1)).second) continue;
    items.push_back({.key = row.front().second, .text = {.en = row.at(2).second, .zh = row.at(3).second}});
  }
  state.new_since = std::max(state.new_since, time - kMillisPerDay);
  if (rows.size() >= kMostAnnounced) {
    state.new_since = std::max(state.new_since, std::min(number_in(rows.back(), 1) + 1, time));
  }
  std::erase_if(state.announced, [&](const auto& entry) { return entry.second < state.new_since; });
  return items;
}

}  // namespace logsmelt::alerts
