#pragma once

#include "store/object_store.h"

namespace logsmelt::store {

// The file system, from its root. Shared writers need one on which link(2) works, as it does on NFS.
std::shared_ptr<ObjectStore> open_local();

}  // namespace logsmelt::store
