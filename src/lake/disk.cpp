#include "lake/disk.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <tuple>

#include "core/error.h"

namespace logsmelt::lake::disk {
namespace {

FaultHook fault_hook = nullptr;

void run_fault_hook(Operation operation, std::string_view action, const Path& path) {
  if (const int code = fault_hook == nullptr ? 0 : fault_hook(operation, path)) {
    errno = code;
    throw system_failure(action, path.string());
  }
}

Error failure_with_hint(std::string_view action, const Path& path) {
  const bool is_denied = errno == EACCES;
  return system_failure(action, path.string())
      .hint(is_denied ? "if root has written to this lake, run `sudo logsmelt repair`" : "");
}

}  // namespace

void set_fault_hook(FaultHook hook) {
  fault_hook = hook;
}

File create(const Path& path) {
  run_fault_hook(Operation::create, "create", path);
  File file(path, O_WRONLY | O_CREAT | O_EXCL);
  give_to_owner_of(path.parent_path(), path);
  return file;
}

void write(File& file, std::string_view bytes) {
  run_fault_hook(Operation::write, "write", file.name());
  file.write(bytes);
}

void sync(File& file) {
  run_fault_hook(Operation::sync, "sync", file.name());
  file.sync();
}

void sync_folder(const Path& folder) {
  File file(folder, O_RDONLY | O_DIRECTORY);
  sync(file);
}

void rename(const Path& from, const Path& to) {
  run_fault_hook(Operation::rename, "move into place", from);
  if (std::rename(from.c_str(), to.c_str()) != 0) throw failure_with_hint("move into place", from);
}

void rename_if_absent(const Path& from, const Path& to) {
  run_fault_hook(Operation::rename, "move into place", from);
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return;
  if (!path_exists(to)) disk::rename(from, to);  // NFS does not know the flag
}

void remove(const Path& path) {
  run_fault_hook(Operation::remove, "remove", path);
  if (unlink(path.c_str()) != 0 && errno != ENOENT) throw failure_with_hint("remove", path);
}

void make_folder(const Path& folder) {
  if (access(folder.c_str(), F_OK) == 0) return;
  run_fault_hook(Operation::make_folder, "create", folder);
  Path existing = absolute(folder);
  while (access(existing.c_str(), F_OK) != 0 && existing.has_relative_path()) {
    existing = existing.parent_path();
  }
  make_directories(folder);
  for (Path made = absolute(folder); made != existing; made = made.parent_path()) {
    give_to_owner_of(existing, made);
  }
}

bool is_roots_in_other_folder(const Path& path, const Path& folder) {
  struct stat own{};
  struct stat other{};
  return stat(folder.c_str(), &other) == 0 && other.st_uid != 0 && lstat(path.c_str(), &own) == 0 &&
         own.st_uid == 0 && (S_ISDIR(own.st_mode) || own.st_nlink == 1);  // a hard link may lead anywhere
}

// A file system may refuse, as NFS and containers do. The file is then still usable by root.
void give_to_owner_of(const Path& folder, const Path& path) {
  struct stat owner{};
  if (geteuid() != 0 || !is_roots_in_other_folder(path, folder) || stat(folder.c_str(), &owner) != 0) return;
  std::ignore = lchown(path.c_str(), owner.st_uid, owner.st_gid);
}

bool remove_folder(const Path& folder) {
  run_fault_hook(Operation::remove_folder, "remove", folder);
  return rmdir(folder.c_str()) == 0;
}

std::vector<Path> list(const Path& folder) {
  std::error_code error;
  std::vector<Path> entries = list_folder(folder, error);
  if (error && error != std::errc::no_such_file_or_directory) {
    errno = error.value();
    throw failure_with_hint("list", folder);
  }
  return entries;
}

}  // namespace logsmelt::lake::disk
