#include "lake/staging.h"

#include <fmt/format.h>

#include "core/error.h"
#include "core/random_id.h"
#include "lake/disk.h"

namespace logsmelt::lake {

Staging::Staging(Lake& lake)
    : lake_(lake), id_(fmt::format("{}-{}", now(), random_id(8))), folder_(lake.staging_root() / id_) {
  // Hold the lake's lock, so that recovery cannot see the folder before it is locked.
  const FolderLock lock = FolderLock::exclusive(lake.private_folder());
  disk::make_folder(folder_);
  folder_lock_ = FolderLock::exclusive(folder_);
  // These are fixed only now, because an empty lake without writers can be reinitialised.
  LakeSettings settings = lake.catalog().settings();
  flavor_ = flavor_of(settings);
  zone_name_ = settings[std::string(kZoneSetting)];
  for (const Path& parent : {lake.staging_root(), lake.private_folder()}) disk::sync_folder(parent);
}

Staging::~Staging() {
  try {
    const FolderLock lock = FolderLock::exclusive(lake_.private_folder());
    lake_.finish_staged(folder_);
    disk::remove_folder(folder_);
  } catch (...) {  // NOLINT(bugprone-empty-catch): whoever opens the lake next recovers the folder
  }
}

std::string Staging::new_name() {
  return fmt::format("{}-{:05}", id_, ++files_);
}

bool Staging::commit(const Commit& commit, const ShouldCancel& should_cancel) {
  if (!commit.added.empty()) disk::sync_folder(folder_);
  const auto readers_lock = commit.retired.empty() ? std::nullopt : lake_.exclude_readers(should_cancel);
  const FolderLock lock = FolderLock::exclusive(lake_.private_folder());
  lake_.finish_prunes();
  if (!commit.positions.empty()) lake_.refuse_stale_catalog(commit.added);
  const bool committed = (commit.retired.empty() || readers_lock) && lake_.catalog_.commit(commit);
  lake_.finish_staged(folder_);
  lake_.remove_retired();
  return committed;
}

void Staging::commit_copy(const Catalog& catalog) {
  disk::sync_folder(folder_);
  const auto readers_lock = lake_.exclude_readers({});
  const FolderLock lock = FolderLock::exclusive(lake_.private_folder());
  lake_.recover();
  lake_.catalog_.copy_from(catalog);
  lake_.finish_staged(folder_);
  lake_.remove_retired();
}

void Staging::discard() {
  const FolderLock lock = FolderLock::exclusive(lake_.private_folder());
  lake_.finish_staged(folder_);
}

}  // namespace logsmelt::lake
