#include "store/folders.h"

#include <fmt/format.h>

#include "core/random_id.h"
#include "store/retry.h"

namespace logsmelt::store {

void list_by_folder(const std::string& prefix, const std::string& after, const FolderReader& read_folder,
                    const ObjectStore::Visitor& visit) {
  std::vector<std::string> waiting{prefix.substr(0, prefix.rfind('/') + 1)};
  std::exception_ptr refusal;
  while (!waiting.empty()) {
    const std::string folder = std::move(waiting.back());
    waiting.pop_back();
    std::vector<FolderEntry> entries;
    try {
      entries = read_folder(folder);
    } catch (const NoAnswer&) {
      throw;
    } catch (const Error&) {
      refusal = std::current_exception();
    }
    for (auto& [object, is_folder] : entries) {
      object.key.insert(0, folder);
      if (!object.key.starts_with(prefix)) continue;
      if (is_folder) {
        waiting.push_back(object.key + '/');
      } else if (object.key > after) {
        visit(std::move(object));
      }
    }
  }
  if (refusal) std::rethrow_exception(refusal);
}

std::string temporary_key(const std::string& key) {
  const size_t name = key.rfind('/') + 1;
  return fmt::format("{}.{}.{}.tmp", key.substr(0, name), key.substr(name), random_id(16));
}

}  // namespace logsmelt::store
