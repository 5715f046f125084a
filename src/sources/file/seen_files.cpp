#include "sources/file/seen_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/checksum.h"
#include "sources/file/path_labels.h"
#include "sources/file/rotation.h"

namespace logsmelt::sources {
namespace {

std::string version_of(const io::FileStat& stat) {
  return fmt::format("{}@{}", stat.size, stat.modified);
}

bool may_rotate(const ListedInput& input) {
  return !input.in_folder && !input.is_implied && input.path != "-" &&
         !input.path.string().starts_with("/dev/") &&
         (!input.stat || input.stat->kind == io::FileStat::Kind::file) && RotatedName(input.path).is_live();
}

}  // namespace

std::optional<lake::LogId> SeenFiles::unchanged(const ListedInput& input, const lake::Labels& labels) {
  if (!input.stat) return std::nullopt;
  const auto seen = logs_.seen_file(labels, input.stat->identity);
  if (!seen || seen->version != version_of(*input.stat)) return std::nullopt;
  // A rename changes ctime. If there was no rename, the file may have been rewritten and its mtime reset.
  if (seen->changed == input.stat->changed) return seen->log;
  if (input.remote || seen->path == whole_path(input.path)) return std::nullopt;
  note(input.path, *input.stat, labels, seen->log, true);
  return seen->log;
}

std::optional<lake::LogId> SeenFiles::last_held(const io::FileStat& stat, const lake::Labels& labels) const {
  const auto seen = logs_.seen_file(labels, stat.identity);
  // A file that was rewritten at the same size is not a growing log, so all of it must be compared.
  const bool has_same_size = seen && seen->version.starts_with(fmt::format("{}@", stat.size));
  return seen && !has_same_size ? std::optional(seen->log) : std::nullopt;
}

void SeenFiles::add(const lake::SeenFile& seen_file) {
  if (logs_.seen_file(seen_file.labels, seen_file.identity) != seen_file) noted_.push_back(seen_file);
}

void SeenFiles::note(const Path& path, const io::FileStat& stat, const lake::Labels& labels, lake::LogId log,
                     bool is_all) {
  add({.labels = labels,
       .identity = stat.identity,
       .path = whole_path(path),
       .version = is_all ? version_of(stat) : "",
       .changed = stat.changed,
       .log = log});
}

void SeenFiles::note_member(const ListedInput& member, const lake::Labels& labels, lake::LogId log) {
  if (!member.member || !member.stat || member.stat->kind != io::FileStat::Kind::file) return;
  add({.labels = labels,
       .identity = member.stat->identity + "/" + member.member->path.string(),
       .path = whole_path(member.path),
       .version = "",
       .log = log});
}

// An archive holds no log itself. Its version also covers what its members' labels are made from.
lake::SeenFile SeenFiles::archive_entry(const ListedInput& archive, const io::FileStat& stat,
                                        std::string_view settings, ArchiveState state) const {
  const std::string reading =
      fmt::format("{}\n{}\n{}", settings, archive.path_in_folder.string(), archive.path_below_base.string());
  return {.labels = labels_,
          .identity = stat.identity,
          .path = whole_path(archive.path),
          .version = fmt::format("{} {:08x} {}", version_of(stat), checksum(reading),
                                 state == ArchiveState::stored ? "stored" : "no logs"),
          .changed = stat.changed,
          .log = lake::kNoLog};
}

SeenFiles::ArchiveState SeenFiles::state_of(const ListedInput& archive, std::string_view settings) const {
  if (!archive.stat) return ArchiveState::unread;
  const auto seen = logs_.seen_file(labels_, archive.stat->identity);
  for (const ArchiveState state : {ArchiveState::stored, ArchiveState::without_logs}) {
    if (seen && seen == archive_entry(archive, *archive.stat, settings, state)) return state;
  }
  return ArchiveState::unread;
}

void SeenFiles::note_archive(const ListedInput& archive, std::string_view settings, ArchiveState state) {
  if (archive.stat) add(archive_entry(archive, *archive.stat, settings, state));
}

std::vector<ListedInput> SeenFiles::with_rotations(const std::vector<ListedInput>& inputs) {
  std::vector<Path> named;
  std::set<std::string> listed;
  for (const ListedInput& input : inputs) {
    if (may_rotate(input)) named.push_back(whole_path(input.path));
    if (input.stat) listed.insert(input.stat->identity);
  }
  const std::vector<int64_t> since = logs_.first_named(labels_, named, io::FileStat::clock());
  RotatedFiles rotated;
  std::vector<ListedInput> all;
  for (size_t index = 0; const ListedInput& input : inputs) {
    if (may_rotate(input)) {
      const lake::Labels labels = labels_for(input, labels_).value_or(labels_);
      for (const Path& path : rotated.of(input.path)) {
        const auto stat = io::FileStat::of(path);
        if (!stat || listed.contains(stat->identity)) continue;
        // A renamed file keeps its old mtime, but its last line may still be waiting to be stored.
        if (stat->modified < since[index] && !logs_.seen_file(labels, stat->identity)) continue;
        all.push_back(input.implied_at(path, *stat));
      }
      ++index;
    }
    all.push_back(input);
  }
  return all;
}

}  // namespace logsmelt::sources
