#pragma once

#include "sources/file/ingester.h"
#include "sources/file/input_loop.h"

namespace logsmelt::sources {

// Like read_each(), for handlers that store with `ingester`. Among many files, the small ones share commits.
void store_each(std::span<const ListedInput> inputs, const FolderFilter& filter,
                const InputHandlers& handlers, Ingester& ingester);

}  // namespace logsmelt::sources
