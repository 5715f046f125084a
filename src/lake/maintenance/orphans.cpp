#include "lake/maintenance/orphans.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "lake/disk.h"
#include "lake/file_contents.h"
#include "lake/layout.h"
#include "lake/maintenance/recovered_rows.h"
#include "lake/row_identity.h"

namespace logsmelt::lake {
namespace {

// Reading every page also shows that the file is not damaged.
Orphan read_orphan(const Path& root, DataFile file, size_t memory) {
  const Path path = root / file.relative_path();
  Orphan orphan{.file = {}, .footer = read_footer(path)};
  const Schema schema{.table = file.table, .fields = orphan.footer.fields};
  file.columns = join(schema.names(), ",");
  file.rows = orphan.footer.rows;
  file.bytes = File(path, O_RDONLY).status().st_size;
  file.checksum = checksum_of(path);
  file.parts = {{.log = is_recoverable(file.table) ? kRecoveredLog : kNoLog, .rows = file.rows}};
  TimeSpan span = kNoTime;
  ParquetReader(schema, memory).read(path, file, [&](const Batch& batch, LogId /*log*/) {
    for (Row row = 0; row < batch.rows(); ++row) {
      span.extend(batch[0].integers[row]);
      count_row(batch, row, orphan.ledger);
    }
  });
  file.span = span;
  orphan.file = std::move(file);
  return orphan;
}

// Finds files that a merge has copied into another. A merge copies whole files, and has a writer of its own.
// So rows that merely repeat, such as health checks, are not taken for copies.
class Containment {
 public:
  Containment(const Path& root, size_t memory) : root_(root), memory_(memory) {}

  bool is_within(const DataFile& part, const DataFile& whole) {
    return part.table == whole.table && part.day == whole.day && writer_of(part) != writer_of(whole) &&
           part.rows <= whole.rows && part.span.from >= whole.span.from &&
           part.span.until <= whole.span.until && std::ranges::includes(hashes_of(whole), hashes_of(part));
  }

 private:
  const std::vector<uint64_t>& hashes_of(const DataFile& file) {
    const Path relative = file.relative_path();
    if (std::exchange(folder_, relative.parent_path()) != relative.parent_path()) hashes_.clear();
    const auto [entry, is_new] = hashes_.try_emplace(file.name);
    std::vector<uint64_t>& hashes = entry->second;
    if (!is_new) return hashes;
    const Schema schema =
        RowIdentity::narrow({.table = file.table, .fields = read_footer(root_ / relative).fields});
    const RowIdentity identity(schema);
    hashes.reserve(static_cast<size_t>(file.rows));
    ParquetReader(schema, memory_).read(root_ / relative, file, [&](const Batch& batch, LogId /*log*/) {
      for (Row row = 0; row < batch.rows(); ++row) {
        hashes.push_back(identity.hash(batch, row) + static_cast<uint64_t>(batch[0].integers[row]));
      }
    });
    std::ranges::sort(hashes);
    return hashes;
  }

  const Path& root_;
  size_t memory_;
  Path folder_;  // of the files in `hashes_`
  std::map<std::string, std::vector<uint64_t>> hashes_;
};

// Returns why the orphan is not needed, or "" if it is.
std::string why_redundant(const DataFile& orphan, std::span<const DataFile> listed,
                          std::span<const DataFile> adopted, Containment& containment) {
  for (const std::span<const DataFile> files : {listed, adopted}) {
    for (const DataFile& other : files) {
      if (containment.is_within(orphan, other)) return fmt::format("its rows are in {}.parquet", other.name);
    }
  }
  // An old file that has been copied back must not undo an erasure.
  for (const DataFile& other : listed) {
    if (writer_of(orphan) < writer_of(other) && containment.is_within(other, orphan)) {
      return fmt::format("it was replaced by {}.parquet", other.name);
    }
  }
  return "";
}

void sort_partition(std::vector<Orphan> orphans, std::vector<DataFile> listed, Containment& containment,
                    SortedOrphans& sorted) {
  // The largest first, and of equal ones the newest.
  std::ranges::sort(orphans, std::greater(),
                    [](const Orphan& orphan) { return std::tie(orphan.file.rows, orphan.file.name); });
  std::vector<DataFile> adopted;
  for (Orphan& orphan : orphans) {
    if (std::string why = why_redundant(orphan.file, listed, adopted, containment); !why.empty()) {
      sorted.unwanted.push_back({.path = orphan.file.relative_path(), .why = std::move(why)});
      continue;
    }
    const auto within = std::ranges::partition(
        listed, [&](const DataFile& other) { return !containment.is_within(other, orphan.file); });
    sorted.superseded.append_range(within);
    listed.erase(within.begin(), within.end());
    adopted.push_back(orphan.file);
    sorted.adopted.push_back(std::move(orphan));
  }
}

}  // namespace

SortedOrphans sort_orphans(const Path& root, const std::set<Path>& paths, std::span<const DataFile> listed,
                           size_t memory) {
  SortedOrphans sorted;
  std::set<std::string> names;
  std::map<Path, std::vector<DataFile>> listed_in;
  for (const DataFile& file : listed) {
    names.insert(file.name);
    listed_in[file.relative_path().parent_path()].push_back(file);
  }
  std::map<Path, std::vector<Orphan>> partitions;
  for (const Path& path : paths) {
    try {
      const auto file = file_at(path);
      if (!file) throw failure("logsmelt did not write it there");
      if (names.contains(file->name)) throw failure("another folder has a file of this name");
      Orphan orphan = read_orphan(root, *file, memory);
      names.insert(file->name);
      partitions[path.parent_path()].push_back(std::move(orphan));
    } catch (const Error& error) {
      sorted.unwanted.push_back({.path = path, .why = error.what()});
    }
  }
  Containment containment(root, memory);
  for (auto& [folder, orphans] : partitions) {
    sort_partition(std::move(orphans), std::move(listed_in[folder]), containment, sorted);
  }
  return sorted;
}

bool is_in_its_day(const DataFile& file, Zone zone) {
  return is_bookkeeping_table(file.table) ||
         (zone.day_of(file.span.from) == file.day && zone.day_of(file.span.until - 1) == file.day);
}

void set_aside_misplaced(SortedOrphans& orphans, const Zone& zone) {
  std::erase_if(orphans.adopted, [&](const Orphan& orphan) {
    if (is_in_its_day(orphan.file, zone)) return false;
    orphans.unwanted.push_back({.path = orphan.file.relative_path(), .why = "its rows are of another day"});
    return true;
  });
}

std::vector<Schema> schemas_of(std::span<const Orphan> orphans) {
  std::vector<Schema> schemas;
  for (const Orphan& orphan : orphans) {
    auto schema = std::ranges::find(schemas, orphan.file.table, &Schema::table);
    if (schema == schemas.end()) schema = schemas.insert(schema, {.table = orphan.file.table, .fields = {}});
    for (const Field& field : orphan.footer.fields) {
      if (!schema->find(field.name)) schema->fields.push_back(field);
    }
  }
  return schemas;
}

Commit adoption_of(std::span<const Orphan> orphans) {
  if (orphans.empty()) return {};
  Commit commit{.positions = {{.log = {.id = kRecoveredLog, .name = "(recovered)"}}},
                .counts = {{.log = kRecoveredLog}}};
  for (const Orphan& orphan : orphans) {
    commit.added.push_back(orphan.file);
    commit.counts.front().added += orphan.ledger;
  }
  return commit;
}

void set_aside(const Path& root, const Path& relative) {
  const Path wanted = lost_and_found(root) / relative;
  Path free = wanted;
  for (int number = 1; path_exists(free); ++number) free = fmt::format("{}.{}", wanted.string(), number);
  disk::make_folder(free.parent_path());
  // The new folders are synced first, so that a power cut cannot lose the file.
  for (Path folder = relative.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    disk::sync_folder(lost_and_found(root) / folder.parent_path());
  }
  disk::sync_folder(root);
  disk::rename(root / relative, free);
  disk::sync_folder(free.parent_path());
  disk::sync_folder(root / relative.parent_path());
}

}  // namespace logsmelt::lake
