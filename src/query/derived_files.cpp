#include "query/derived_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "core/error.h"
#include "core/random_id.h"
#include "core/text.h"
#include "lake/disk.h"

namespace logsmelt::query {
namespace {

constexpr std::string_view kUnfinished = ".unfinished";

std::string kind_of_file(const Path& file) {
  const std::string name = file.filename();
  return name.substr(0, name.find('.'));
}

// An unfinished file is named PID.RANDOM.unfinished.
bool is_abandoned(const Path& file) {
  const auto writer = parse_digits(kind_of_file(file));
  return !writer || (kill(static_cast<pid_t>(*writer), 0) != 0 && errno == ESRCH);
}

// Earlier versions had two more kinds, and began a summary's name with its fingerprint.
bool has_earlier_name(const Path& file) {
  const std::string kind = kind_of_file(file);
  return kind == "_slices" || kind == "_kinds" ||
         (kind.size() == 16 && std::ranges::all_of(kind, [](char c) { return hex_value(c) >= 0; }));
}

// The newest stale pieces stay, because a command that began before the day changed may still open them.
void remove_stale_files(const Path& current) {
  std::vector<Path> stale;
  for (Path& file : lake::disk::list(current.parent_path())) {
    if (file.extension() == kUnfinished ? is_abandoned(file) : has_earlier_name(file)) {
      lake::disk::remove(file);
    } else if (file != current && kind_of_file(file) == kind_of_file(current)) {
      stale.push_back(std::move(file));
    }
  }
  const auto newest = std::ranges::max_element(stale, {}, [](const Path& file) {
    std::error_code ignored;
    return last_write_time(file, ignored);
  });
  for (const Path& file : stale) {
    if (file != *newest || kind_of_file(file) != kPiecesFile) lake::disk::remove(file);
  }
}

}  // namespace

Path derived_folder(const Path& root, Day day) {
  const lake::DataFile any{.table = std::string(lake::kScoredTable), .day = day, .name = {}, .columns = {}};
  return lake::summary_folder(root) / any.relative_path().parent_path();
}

DerivedFile::DerivedFile(Path path)
    : path_(std::move(path)),
      unfinished_(path_.parent_path() / fmt::format("{}.{}{}", getpid(), random_id(8), kUnfinished)) {
  lake::disk::make_folder(path_.parent_path());
  remove_stale_files(path_);
}

DerivedFile::~DerivedFile() {
  remove_derived(unfinished_);
}

void DerivedFile::finish() {
  lake::disk::rename_if_absent(unfinished_, path_);
}

void try_to_keep(const Path& file, std::string_view bytes) try {
  DerivedFile derived(file);
  File created = lake::disk::create(derived.unfinished());
  lake::disk::write(created, bytes);
  lake::disk::sync(created);
  derived.finish();
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): the caller has the bytes in memory
}

void remove_derived(const Path& file) {
  unlink(file.c_str());
}

bool is_whole_parquet(const Path& file) try {
  constexpr std::string_view kParquetEnd = "PAR1";
  const File opened(file, O_RDONLY);
  std::array<char, kParquetEnd.size()> end{};
  const auto size = static_cast<uint64_t>(opened.status().st_size);
  if (size > end.size() && opened.read_at(size - end.size(), end) > 0 &&
      std::string_view(end) == kParquetEnd) {
    return true;
  }
  remove_derived(file);
  return false;
} catch (const Error&) {
  return false;
}

}  // namespace logsmelt::query
