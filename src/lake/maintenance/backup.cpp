#include "lake/maintenance/backup.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.h"
#include "lake/disk.h"
#include "lake/erased_rows.h"
#include "lake/file_contents.h"
#include "lake/layout.h"
#include "lake/staging.h"

namespace logsmelt::lake {
namespace {

std::set<LogId> logs_of(Catalog& catalog) {
  std::set<LogId> logs;
  for (const LogRegistry::Count& count : catalog.logs().counts()) logs.insert(count.log);
  logs.erase(kRecoveredLog);
  return logs;
}

// A backup deletes what its lake no longer has. So it must never go to a lake in use, or come from a new one.
void check_target(Lake& lake, const Path& target) {
  if (is_within(target, lake.root())) throw usage_error("a backup cannot be inside its lake");
  if (!Lake::exists(target)) return;
  Lake existing = Lake::open(target);
  if (!existing.catalog().has_commits()) return;
  if (!existing.catalog().is_backup()) {
    throw usage_error(fmt::format("{} is a lake that has been written to, not a backup", target.string()))
        .hint("give an empty folder, or an earlier backup");
  }
  const std::set<LogId> theirs = logs_of(existing.catalog());
  const auto is_shared = [&](LogId log) { return theirs.contains(log); };
  if (!theirs.empty() && std::ranges::none_of(logs_of(lake.catalog()), is_shared)) {
    throw usage_error(
        fmt::format("{} is a backup of another lake: they have no log in common", target.string()))
        .hint("a lake whose catalog was rebuilt counts as another. Give an empty folder");
  }
}

class FileCopier {
 public:
  FileCopier(const Path& source, Lake& backup, Staging& staging)
      : source_(source), backup_(backup), staging_(staging) {}

  // Returns false if the backup has the file already.
  bool copy(const DataFile& file) {
    if (staged_.contains(file.name)) return true;
    std::error_code ignored;
    if (std::cmp_equal(file_size(backup_.root() / file.relative_path(), ignored), file.bytes)) return false;
    // Under its own name, recovery could move an unfinished copy into place.
    const Path unfinished = staging_.path_of(staging_.new_name());
    const Path path = source_ / file.relative_path();
    if (!path_exists(path) || copy_and_sync(path, unfinished) != file.checksum) {
      throw failure(fmt::format("{} is damaged: {}", path.string(), damage_of(path, file)))
          .hint("the backup is as it was. Run `logsmelt repair`");
    }
    disk::rename(unfinished, staging_.path_of(file.name));
    staged_.insert(file.name);
    return true;
  }

 private:
  const Path& source_;
  Lake& backup_;
  Staging& staging_;
  std::set<std::string> staged_;
};

// These files keep erased rows from being stored again.
void copy_erasures(Lake& lake, const Path& target, Staging& staging) {
  for (const Path& path : committed_erasures(lake)) {
    const Path copy = target / path.lexically_relative(lake.root());
    const Path folder = copy.parent_path();
    if (path_exists(copy)) continue;
    const Path unfinished = staging.path_of(staging.new_name());
    copy_and_sync(path, unfinished);
    disk::make_folder(folder);
    disk::rename(unfinished, copy);
    for (const Path& changed : {folder, private_folder(target)}) disk::sync_folder(changed);
  }
}

}  // namespace

BackupStats back_up(Lake& lake, const Path& target) {
  check_target(lake, target);
  Lake backup = Lake::open_or_create(target, lake.zone(), lake.catalog().schemas());
  const auto lock = backup.lock_maintenance();
  Staging staging(backup);
  FileCopier copier(lake.root(), backup, staging);

  // A snapshot holds up merges and detection. So most files are copied before it is taken.
  for (const DataFile& file : lake.catalog().files()) {
    try {
      copier.copy(file);
    } catch (const Error&) {
      if (path_exists(lake.root() / file.relative_path())) throw;
    }
  }
  std::optional<Catalog> catalog;
  Commit changes;
  {
    const Snapshot snapshot = lake.snapshot([&] { catalog = Catalog::temporary(&lake.catalog()); });
    std::ranges::copy_if(snapshot.files, std::back_inserter(changes.added),
                         [&](const DataFile& file) { return copier.copy(file); });
    copy_erasures(lake, target, staging);
  }
  ensure(catalog.has_value());
  Catalog& copy = *catalog;  // NOLINT(bugprone-unchecked-optional-access)
  std::ranges::copy_if(backup.catalog().files(), std::back_inserter(changes.retired),
                       [&](const DataFile& file) { return !copy.find_file(file.name); });
  copy.make_backup(changes.retired);
  staging.commit_copy(copy);

  BackupStats stats;
  stats.changes.add(changes);
  for (const DataFile& file : copy.files()) {
    ++stats.files;
    stats.rows += file.rows;
  }
  return stats;
}

}  // namespace logsmelt::lake
