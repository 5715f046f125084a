#include "sources/file/server_offsets.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <tuple>

#include "core/error.h"
#include "core/text.h"

namespace logsmelt::sources {
namespace {

using engine::error_log::offsets_in;
using engine::error_log::SeenOffset;

std::vector<ListedInput> files_beside(const ListedInput& input) {
  if (input.list_beside) return input.list_beside();
  std::vector<ListedInput> files;
  if (input.all_members != nullptr) {
    for (const ListedInput& member : *input.all_members) {
      if (member.path.parent_path() == input.path.parent_path()) files.push_back(member);
    }
  } else if (!input.member && input.stat && !input.path.string().starts_with("/dev/") &&
             input.is_regular_file()) {
    std::error_code ignored;
    for (const Path& path : list_folder(std::filesystem::absolute(input.path).parent_path(), ignored)) {
      files.push_back({.path = path, .stat = io::FileStat::of(path)});
    }
  }
  return files;
}

}  // namespace

std::vector<SeenOffset> offsets_of(const ListedInput& file) try {
  constexpr size_t kFirstLines = 20;
  constexpr uint64_t kLastBytes = 8192;
  if (!file.is_regular_file()) return {};
  std::vector<SeenOffset> offsets = offsets_in(split(file.open()->head(kFirstLines, false), '\n'));
  const std::unique_ptr<io::Input> input = file.open();
  const uint64_t size = input->stored_size().value_or(0);
  if (input->is_compressed() || size <= kLastBytes) return offsets;
  input->seek(size - kLastBytes);
  std::string tail(kLastBytes, '\0');
  tail.resize(input->read(tail));
  offsets.append_range(offsets_in(split(tail, '\n')));
  return offsets;
} catch (const Error&) {
  return {};
}

// The best is the one that was rotated with it, as access.log.2.gz is with error.log.2.gz.
std::vector<SeenOffset> offsets_beside(const ListedInput& error_log) {
  constexpr size_t kMostTries = 8;
  const auto name_of = [](const ListedInput& file) { return lower_case(file.path.filename().string()); };
  const auto modified = [](const ListedInput& file) { return file.stat ? file.stat->modified : 0; };
  const std::string twin = replace_all(name_of(error_log), {{"error", "access"}});
  std::vector<ListedInput> files = files_beside(error_log);
  std::erase_if(files, [&](const ListedInput& file) {
    const std::string name = name_of(file);
    return name.contains("error") || name.starts_with('.') ||
           !(name.contains("access") || name.contains("log"));
  });
  std::ranges::stable_sort(files, {}, [&](const ListedInput& file) {
    const std::string name = name_of(file);
    return std::tuple(name != twin, !name.contains("access"), std::abs(modified(file) - modified(error_log)));
  });
  for (const ListedInput& file : files | std::views::take(kMostTries)) {
    if (std::vector<SeenOffset> offsets = offsets_of(file); !offsets.empty()) return offsets;
  }
  return {};
}

}  // namespace logsmelt::sources
