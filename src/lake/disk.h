#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/file.h"

// Every change that the lake makes to the file system, apart from SQLite's own. Failures throw.
namespace logsmelt::lake::disk {

enum class Operation : uint8_t { create, write, sync, rename, remove, make_folder, remove_folder };

// Called before each operation. It returns 0 to allow the operation, or an errno to make it fail.
using FaultHook = int (*)(Operation operation, const Path& path);
// For tests, before any thread starts.
void set_fault_hook(FaultHook hook);

// The file must not exist.
File create(const Path& path);
void write(File& file, std::string_view bytes);
void sync(File& file);
void sync_folder(const Path& folder);
void rename(const Path& from, const Path& to);
// Changes nothing if `to` exists.
void rename_if_absent(const Path& from, const Path& to);
// The file need not exist.
void remove(const Path& path);
// Also creates the parent folders.
void make_folder(const Path& folder);
// False if it is not empty, or not there.
bool remove_folder(const Path& folder);

// What root creates goes to the owner of its folder, so one `sudo` does not lock a service out of its lake.
// create() and make_folder() call this. It does nothing for other users.
void give_to_owner_of(const Path& folder, const Path& path);
// Whether `path` belongs to root, and `folder` to someone else.
bool is_roots_in_other_folder(const Path& path, const Path& folder);

// Returns an empty list if the folder does not exist.
std::vector<Path> list(const Path& folder);

}  // namespace logsmelt::lake::disk
