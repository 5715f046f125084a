#include "publish/share.h"

#include <algorithm>
#include <ranges>

namespace logsmelt::publish {

Share Share::of(const delta::TableState& table, std::span<const std::string> ids) {
  Share share{.version = table.transaction(app_of(ids.front())),
              .prune_stamp = table.transaction(app_of(ids.front()) + "-pruned"),
              .live_files = table.transaction(app_of(ids.front()) + "-files")};
  for (const delta::AddFile& action : std::views::values(table.files)) {
    std::optional<PublishedFile> file = PublishedFile::of(action);
    if (!file) continue;
    if (std::ranges::contains(ids, file->lake)) {
      share.files.push_back(std::move(*file));
    } else {
      share.foreign[file->name] = file->lake;
    }
  }
  return share;
}

std::vector<delta::Action> Share::transactions(std::span<const std::string> ids) const {
  std::vector<delta::Action> actions{
      delta::Transaction{.app = app_of(ids.front()) + "-pruned", .version = prune_stamp},
      delta::Transaction{.app = app_of(ids.front()) + "-files", .version = live_files}};
  // If a lake that was taken over still runs, it finds a version that it does not know, and stops.
  for (const std::string& id : ids) {
    actions.emplace_back(delta::Transaction{.app = app_of(id), .version = version, .updated = now()});
  }
  return actions;
}

}  // namespace logsmelt::publish
