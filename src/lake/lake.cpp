#include "lake/lake.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "core/deadline.h"
#include "core/error.h"
#include "lake/disk.h"
#include "lake/pending_prune.h"
#include "lake/prune_history.h"

namespace logsmelt::lake {
namespace {

using namespace std::chrono_literals;

Error no_catalog(const Path& root) {
  return failure(fmt::format("{} has tables but no catalog, so it is unknown which log lines they hold",
                             root.string()))
      .hint("`logsmelt repair` rebuilds it from the lake's files");
}

Error no_lake(const Path& root) {
  return failure(fmt::format("there is no lake `{}`", root.string()))
      .hint("make one with `logsmelt ingest LOGS`, or say where it is with --lake or LOGSMELT_LAKE");
}

// flock has no timeout, so this polls.
std::optional<FolderLock> poll_for(const Path& folder, const ShouldCancel& should_cancel,
                                   std::optional<Deadline> deadline = {}) {
  while (true) {
    if (auto lock = FolderLock::try_exclusive(folder)) return lock;
    if ((deadline && deadline->has_passed()) || (should_cancel && should_cancel())) return std::nullopt;
    std::this_thread::sleep_for(5ms);
  }
}

std::string flavor_name(const LakeSettings& settings) {
  const auto found = settings.find(kParquetSetting);
  return found == settings.end() ? "standard" : found->second;
}

}  // namespace

ParquetFlavor flavor_of(const LakeSettings& settings) {
  return flavor_name(settings) == "hive2" ? ParquetFlavor::hive2 : ParquetFlavor::standard;
}

bool Lake::exists(const Path& root) {
  if (access(catalog_path(root).c_str(), F_OK) != 0 && errno != EACCES) return false;
  return !Catalog(catalog_path(root), false).is_blank();
}

Lake Lake::open(const Path& root) {
  if (!exists(root)) throw tables_on_disk(root).empty() ? no_lake(root) : no_catalog(root);
  return {root, Catalog(catalog_path(root), false)};
}

Lake Lake::open_or_create(const Path& root, const std::optional<Zone>& zone, std::span<const Schema> schemas,
                          const std::optional<std::string>& flavor) {
  disk::make_folder(root / "_logsmelt" / "staging");
  const FolderLock lock = FolderLock::exclusive(root / "_logsmelt");
  Lake lake(root, Catalog(catalog_path(root), true));
  lake.is_new_ = lake.catalog_.is_blank();
  if (lake.is_new_ && !tables_on_disk(root).empty()) throw no_catalog(root);
  if (!lake.is_new_) lake.recover();
  // A first run that stored nothing should not fix the zone permanently.
  if (lake.is_new_ || (!lake.catalog_.has_commits() && disk::list(lake.staging_root()).empty())) {
    lake.initialize(zone, schemas, flavor);
    for (const Path& folder : {lake.private_folder(), root, root / ".."}) disk::sync_folder(folder);
  }
  // Later, the disk may be full, or the writer may be root.
  for (const std::string_view name : {"gate", "readers", "upkeep", "streams"}) {
    disk::make_folder(lake.private_folder() / name);
  }
  lake.check(zone, schemas, flavor);
  return lake;
}

Lake Lake::open_dry_run(const Path& root, const std::optional<Zone>& zone, std::span<const Schema> schemas,
                        const std::optional<std::string>& flavor) {
  const bool is_stored = exists(root) || !tables_on_disk(root).empty();
  Lake lake(root, is_stored ? Catalog::temporary(&open(root).catalog()) : Catalog::temporary(nullptr));
  if (!lake.catalog_.has_commits()) lake.initialize(zone, schemas, flavor);
  lake.check(zone, schemas, flavor);
  return lake;
}

void Lake::initialize(const std::optional<Zone>& zone, std::span<const Schema> schemas,
                      const std::optional<std::string>& flavor) {
  const auto unchanged = [&] { return catalog_.is_blank() ? Zone::of_machine() : this->zone(); };
  const std::string earlier = flavor_name(catalog_.is_blank() ? LakeSettings() : catalog_.settings());
  catalog_.reset({{std::string(kZoneSetting), (zone ? *zone : unchanged()).name()},
                  {std::string(kParquetSetting), flavor.value_or(earlier)}},
                 schemas);
}

Zone Lake::zone() const {
  return Zone::named(catalog_.settings()[std::string(kZoneSetting)]);
}

void Lake::check(const std::optional<Zone>& zone, std::span<const Schema> schemas,
                 const std::optional<std::string>& flavor) const {
  if (zone && zone->name() != this->zone().name()) {
    throw usage_error(fmt::format("the days of the lake `{}` are in {}, not {}", root_.string(),
                                  this->zone().name(), zone->name()))
        .hint("a lake keeps the zone that it was made with: leave out --tz, or use another --lake");
  }
  if (const std::string own = flavor_name(catalog_.settings()); flavor && *flavor != own) {
    throw usage_error(
        fmt::format("the files of the lake `{}` are `{}`, not `{}`", root_.string(), own, *flavor))
        .hint(
            "a lake keeps the Parquet flavor that it was made with: leave out --parquet, or use another "
            "--lake");
  }
  catalog_.check_types(schemas);
}

bool Lake::is_writable() const {
  return access(private_folder().c_str(), W_OK) == 0;
}

// Some ways of copying a lake leave out empty folders.
Path Lake::lock_folder(std::string_view name) const {
  Path folder = private_folder() / name;
  if (is_writable()) disk::make_folder(folder);
  return folder;
}

FolderLock Lake::lock_recovered() {
  if (!is_writable()) return FolderLock::shared(private_folder());
  FolderLock lock = FolderLock::exclusive(private_folder());
  recover();
  return lock;
}

Snapshot Lake::snapshot(const std::function<void()>& also) {
  std::optional<FolderLock> reading;
  if (path_exists(lock_folder("gate")) && path_exists(lock_folder("readers"))) {
    const FolderLock gate = FolderLock::shared(lock_folder("gate"));
    reading = FolderLock::shared(lock_folder("readers"));
  }
  const FolderLock lock = lock_recovered();
  if (also) also();
  std::vector<DataFile> files = catalog_.files();
  for (const PendingPrune& prune : PendingPrune::list(root_)) {
    std::erase_if(files, [&](const DataFile& file) { return prune.covers(file); });
  }
  return {.root = real_path(root_),
          .schemas = catalog_.schemas(),
          .files = std::move(files),
          .settings = catalog_.settings(),
          .reading = std::move(reading)};
}

std::shared_ptr<FolderLock> Lake::lock_maintenance(const ShouldCancel& should_cancel) {
  if (auto held = maintenance_lock_.lock()) return held;
  disk::make_folder(private_folder() / "upkeep");
  auto lock = poll_for(private_folder() / "upkeep", should_cancel);
  auto held = lock ? std::make_shared<FolderLock>(std::move(*lock)) : nullptr;
  maintenance_lock_ = held;
  return held;
}

std::optional<FolderLock> Lake::lock_detection(const ShouldCancel& should_cancel) {
  return poll_for(lock_folder("detection"), should_cancel);
}

std::vector<DataFile> Lake::files(const FileFilter& filter) {
  const FolderLock lock = lock_recovered();
  if (is_writable()) finish_prunes();
  std::vector<DataFile> files = catalog_.files(filter);
  for (DataFile& file : files) file.parts = catalog_.parts(file);
  return files;
}

std::optional<std::vector<DataFile>> Lake::prune(const FileFilter& filter,
                                                 const ShouldCancel& should_cancel) {
  if (catalog_.files(filter).empty()) return files(filter);  // this finishes an earlier prune
  const auto readers_lock = exclude_readers(should_cancel);
  if (!readers_lock) return std::nullopt;
  const FolderLock lock = lock_recovered();
  std::vector<DataFile> files = catalog_.files(filter);
  PendingPrune::begin(root_, filter);
  finish_prunes();
  return files;
}

// New readers are blocked only part of the time, so that one endless query does not stall all the others.
std::optional<FolderLock> Lake::exclude_readers(const ShouldCancel& should_cancel) {
  const Path readers = lock_folder("readers");
  for (auto closed_for = 500ms; !should_cancel || !should_cancel();
       closed_for = std::min(2 * closed_for, 4000ms)) {
    {
      const FolderLock gate = FolderLock::exclusive(lock_folder("gate"));
      if (auto lock = poll_for(readers, should_cancel, Deadline(closed_for))) return lock;
    }
    if (auto lock = poll_for(readers, should_cancel, Deadline(4 * closed_for))) return lock;
  }
  return std::nullopt;
}

void Lake::recover() {
  for (const Path& folder : disk::list(staging_root())) {
    if (const auto abandoned = FolderLock::try_exclusive(folder)) {
      finish_staged(folder);
      disk::remove_folder(folder);
    }
  }
  try {
    finish_prunes();
  } catch (const Error&) {
    // The disk may still be full. Queries leave out the pruned files, and a wider prune must be able to
    // start.
    return;
  }
  remove_retired();
}

void Lake::finish_prunes() {
  const std::vector<PendingPrune> prunes = PendingPrune::list(root_);
  for (const PendingPrune& prune : prunes) {
    std::vector<Path> paths;
    for (const DataFile& file : catalog_.files(prune.filter)) paths.push_back(file.relative_path());
    remove_files(paths);
  }
  for (const PendingPrune& prune : prunes) {
    const std::vector<DataFile> files = catalog_.files(prune.filter);
    ensure(catalog_.commit(
        {.settings = PruneHistory::record(catalog_.settings(), files), .retired = files, .prunes = true}));
    prune.end();
  }
  if (!prunes.empty()) remove_retired();
}

void Lake::refuse_stale_catalog(std::span<const DataFile> added) {
  std::map<Path, FileFilter> days;
  std::set<std::string, std::less<>> known;
  for (const DataFile& file : added) {
    days[file.relative_path().parent_path()] = {.table = file.table, .from = file.day, .to = file.day};
    known.insert(file.name);
  }
  for (const Path& path : catalog_.retired()) known.insert(path.stem());
  for (const auto& [folder, day] : days) {
    for (DataFile& file : catalog_.files(day)) known.insert(std::move(file.name));
    for (const Path& path : disk::list(root_ / folder)) {
      if (known.contains(path.stem().native()) || !file_at(folder / path.filename())) continue;
      throw failure(fmt::format("the catalog does not list {}, so it may be older than the lake's files",
                                path.string()))
          .hint("nothing was stored, because rows could be doubled. Run `logsmelt repair`");
    }
  }
}

void Lake::finish_staged(const Path& staging_folder) {
  std::set<Path> touched;
  for (const Path& staged : disk::list(staging_folder)) {
    const auto file = catalog_.find_file(staged.stem().string());
    if (!file) {
      disk::remove(staged);
      continue;
    }
    const Path relative = file->relative_path();
    // Sync a new folder before the only link to a file is moved into it.
    if (!path_exists(root_ / relative.parent_path()) || disk::list(root_ / relative.parent_path()).empty()) {
      disk::make_folder(root_ / relative.parent_path());
      const Path month = root_ / relative.parent_path().parent_path();
      for (const Path& folder : {month, month.parent_path(), root_}) disk::sync_folder(folder);
    }
    disk::rename(staged, root_ / relative);
    touched.insert(root_ / relative.parent_path());
  }
  for (const Path& folder : touched) disk::sync_folder(folder);
}

void Lake::remove_retired() {
  const std::vector<Path> retired = catalog_.retired();
  remove_files(retired);
  if (!retired.empty()) catalog_.clear_retired();
}

void Lake::remove_files(std::span<const Path> paths) {
  std::set<Path> days;
  for (const Path& relative : paths) {
    const Path summaries = summary_folder(root_) / relative.parent_path();
    for (const Path& summary : disk::list(summaries)) disk::remove(summary);
    disk::remove(root_ / relative);
    days.insert(root_ / relative.parent_path());
  }
  for (const Path& day : days) {
    if (path_exists(day)) disk::sync_folder(day);
    disk::remove_folder(day);
    disk::remove_folder(day.parent_path());
  }
}

}  // namespace logsmelt::lake
