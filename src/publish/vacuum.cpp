#include "publish/vacuum.h"

#include <re2/re2.h>

#include "delta/metadata.h"
#include "publish/published_file.h"

namespace logsmelt::publish {

uint64_t vacuum(delta::Log& log) {
  static const RE2 kUnfinished(R"((?:_delta_log|ym=\d+/day=\d+)/\.[^/]+\.[0-9a-f]{16}\.tmp)");
  const auto& [store, folder] = log.folder();
  std::vector<std::pair<std::string, Millis>> stored;
  store->list(folder, "", [&](const store::Object& object) {
    std::string path = object.key.substr(folder.size());
    if (!path.starts_with("_delta_log/0")) stored.emplace_back(std::move(path), object.modified);
  });
  // The log is read after the list, so it names every listed file that has been committed.
  log.refresh();
  const delta::TableState& table = log.state();
  if (!table.exists() || !delta::unsupported_feature(table).empty()) return 0;
  const Millis retention = delta::file_retention(table.metadata);
  uint64_t deleted = 0;
  for (const auto& [path, modified] : stored) {
    if (table.files.contains(path)) continue;
    const auto removed = table.removed.find(path);
    const bool is_old = removed != table.removed.end()
                            ? removed->second.time + retention <= now()
                            : modified + std::max(retention, kUploadGrace) <= now() &&
                                  (PublishedFile::of({.path = path}) || RE2::FullMatch(path, kUnfinished));
    if (!is_old) continue;
    store->remove(folder + path);
    ++deleted;
  }
  log.clean();
  return deleted;
}

}  // namespace logsmelt::publish
