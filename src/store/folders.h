#pragma once

#include <string>
#include <vector>

#include "store/object_store.h"

// What stores with real folders share.
namespace logsmelt::store {

struct FolderEntry {
  Object object;  // its key is its name in the folder
  bool is_folder = false;
};

// Returns nothing for a folder that does not exist. `folder` is empty or ends in a slash.
using FolderReader = std::function<std::vector<FolderEntry>(const std::string& folder)>;

// ObjectStore::list(). If a folder cannot be read, it throws after it has visited the others.
void list_by_folder(const std::string& prefix, const std::string& after, const FolderReader& read_folder,
                    const ObjectStore::Visitor& visit);

// A new, hidden name beside `key`, for an object that is still being written.
std::string temporary_key(const std::string& key);

}  // namespace logsmelt::store
