#include "lake/prune_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace logsmelt::lake {
namespace {

// The value is a stamp and a day for each prune, separated by spaces.
std::string history_setting(const std::string& table) {
  return "prunes:" + table;
}

}  // namespace

PruneHistory::PruneHistory(const LakeSettings& settings, const std::string& table) {
  const auto found = settings.find(history_setting(table));
  std::istringstream numbers(found == settings.end() ? "" : found->second);
  for (Prune prune; numbers >> prune.stamp >> prune.last_day;) prunes_.push_back(prune);
}

bool PruneHistory::is_pruned_since(Day day, int64_t stamp) const {
  return std::ranges::any_of(prunes_,
                             [&](Prune prune) { return prune.stamp > stamp && day <= prune.last_day; });
}

LakeSettings PruneHistory::record(const LakeSettings& settings, std::span<const DataFile> pruned) {
  std::map<std::string, Day> last_days;
  for (const DataFile& file : pruned) {
    Day& last = last_days.try_emplace(file.table, file.day).first->second;
    last = std::max(last, file.day);
  }
  LakeSettings changed;
  for (const auto& [table, last_day] : last_days) {
    const PruneHistory history(settings, table);
    std::string& value = changed[history_setting(table)];
    for (const Prune& prune : history.prunes_) {
      if (prune.last_day > last_day) value += fmt::format("{} {} ", prune.stamp, prune.last_day);
    }
    value += fmt::format("{} {}", std::max(now(), history.newest_stamp() + 1), last_day);
  }
  return changed;
}

}  // namespace logsmelt::lake
