#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/archive.h"
#include "io/file_stat.h"
#include "io/input.h"

namespace logsmelt::sources {

// A file, an object, a pipe, or a member of an archive.
struct ListedInput {
  Path path;                           // ARCHIVE/MEMBER for a member
  bool in_folder = false;              // found in a folder or an archive, so it may not be a log
  std::string problem{};               // the error, if this is a folder that could not be listed
  std::optional<io::FileStat> stat{};  // of file(), when it was listed; empty if missing, or standard input
  bool is_implied = false;             // added automatically, as a rotated version of a named file
  bool only_for_members = false;       // the filter does not include it, but it may be an archive

  Path path_in_folder{};  // what the filter's globs are matched against
  Path
      path_below_base{};  // the base is the folder, the archive, or the fixed part of the glob that was named
  Path label_path{};      // if not empty, labels are taken from it: a log keeps them when it is moved

  Path archive{};
  std::optional<io::Member> member{};
  const std::vector<ListedInput>* all_members = nullptr;    // of the same archive, while this one is read
  std::shared_ptr<std::unique_ptr<io::Input>> open_pipe{};  // open() takes it
  io::ReadAheadQueue* read_ahead = nullptr;

  // For an object, whose path is its URL.
  std::shared_ptr<io::RemoteFile> remote{};
  std::function<std::vector<ListedInput>()> list_beside{};  // the objects in the same folder

  // The file on disk: the input itself, or its archive.
  [[nodiscard]] const Path& file() const { return member ? archive : path; }
  [[nodiscard]] bool is_regular_file() const;
  [[nodiscard]] std::unique_ptr<io::Input> open() const;
  // The same log under another name, after a rotation or a move.
  [[nodiscard]] ListedInput implied_at(Path other, const io::FileStat& other_stat) const;
};

// Globs for the files found in folders and archives. A glob with a slash is matched against the path within
// the folder. Other globs are matched against the file name.
struct FolderFilter {
  std::vector<std::string> include;
  std::vector<std::string> exclude;

  [[nodiscard]] bool includes(const Path& path_in_folder) const;
  // Hidden files and a lake's own folder are always excluded.
  [[nodiscard]] bool excludes(const Path& path_in_folder) const;
};

// Whether it begins with the scheme of a bucket or of HDFS.
bool is_object_url(std::string_view input);
// The absolute and normal form of a path. An object's URL stays as it is.
Path whole_path(const Path& path);

// Leaves out objects' URLs. Expands folders recursively, and globs that the shell did not expand. Rotated
// logs come oldest first. Hidden files and lakes are skipped. No file is opened, so an archive is still one
// input.
std::vector<ListedInput> list_inputs(const std::vector<std::string>& arguments, const FolderFilter& filter);

}  // namespace logsmelt::sources
