// Files that queries compute from one day of `hits` and keep in the lake. Each is named KIND.FINGERPRINT.EXT,
// so a stale one is never used. Any number of processes may compute and read the same file at once.
#pragma once

#include <string_view>

#include "lake/lake.h"

namespace logsmelt::query {

// A smaller day is computed as fast as such a file is read.
constexpr int64_t kRowsWorthDeriving = 20'000;

Path derived_folder(const Path& root, Day day);

// The kinds that are not summaries.
constexpr std::string_view kHistoryFile = "_history";
constexpr std::string_view kMarksFile = "_marks";
constexpr std::string_view kPiecesFile = "_pieces";

// A derived file that is being written. Stale files of its kind are removed.
class DerivedFile {
 public:
  explicit DerivedFile(Path path);
  DerivedFile(const DerivedFile&) = delete;
  DerivedFile& operator=(const DerivedFile&) = delete;
  ~DerivedFile();

  // The file for the caller to create and sync.
  [[nodiscard]] const Path& unfinished() const { return unfinished_; }
  // Gives that file its name. If another process was first, its file stays: a query opens a Parquet file more
  // than once, and two runs do not write the same bytes.
  void finish();

 private:
  Path path_;
  Path unfinished_;
};

// These two do nothing on a lake that is read-only or full.
void try_to_keep(const Path& file, std::string_view bytes);
void remove_derived(const Path& file);

// False for a missing file, and for one that was cut short, as by a copy of the lake. That one is removed.
bool is_whole_parquet(const Path& file);

}  // namespace logsmelt::query
