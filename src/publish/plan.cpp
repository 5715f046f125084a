#include "publish/plan.h"

#include <algorithm>
#include <set>

#include "lake/prune_history.h"

namespace logsmelt::publish {

Plan Plan::of(const lake::Snapshot& snapshot, const std::string& table, const Share& share, Rules rules) {
  const lake::PruneHistory prunes(snapshot.settings, table);
  Plan plan{.prune_stamp = prunes.newest_stamp()};
  std::set<std::string_view> local;
  std::set<Day> local_days;
  for (const lake::DataFile& file : snapshot.files) {
    if (file.table != table) continue;
    local.insert(file.name);
    local_days.insert(file.day);
  }

  std::set<std::string_view> published;
  for (const PublishedFile& file : share.files) {
    const bool is_unwanted = rules.prunes || (rules.takes_over && local_days.contains(file.day));
    if (file.is_archived() ? !is_unwanted : local.contains(file.name)) {
      published.insert(file.name);
    } else if (!is_unwanted && prunes.is_pruned_since(file.day, share.prune_stamp)) {
      // It may have been merged before the prune, so its day decides, and not its name.
      plan.archived.push_back(file);
    } else {
      plan.removed.push_back(file);
    }
  }
  std::ranges::copy_if(snapshot.files, std::back_inserter(plan.missing), [&](const lake::DataFile& file) {
    return file.table == table && !published.contains(file.name);
  });
  return plan;
}

bool Plan::keep_first_commit() {
  // Archiving changes no data, and Delta says so of a whole commit.
  if (!archived.empty()) {
    missing.clear();
    removed.clear();
    return true;
  }
  // A first upload may take hours. In parts, a kill loses little of it. A day that loses files is never
  // split.
  constexpr int64_t kPartBytes = int64_t{1} << 30;
  constexpr size_t kPartFiles = 1000;
  std::set<Day> replaced_days;
  for (const PublishedFile& file : removed) replaced_days.insert(file.day);
  std::vector<lake::DataFile> part;
  int64_t bytes = 0;
  size_t count = 0;
  for (lake::DataFile& file : missing) {
    if (!replaced_days.contains(file.day)) {
      if (bytes >= kPartBytes || count == kPartFiles) continue;
      bytes += file.bytes;
      ++count;
    }
    part.push_back(std::move(file));
  }
  const bool has_more = part.size() < missing.size();
  missing = std::move(part);
  return has_more;
}

}  // namespace logsmelt::publish
