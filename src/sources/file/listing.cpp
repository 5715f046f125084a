#include "sources/file/listing.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.h"
#include "sources/file/rotation.h"

namespace logsmelt::sources {
namespace {

namespace fs = std::filesystem;

bool matches_any(const std::vector<std::string>& globs, const Path& relative) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return matches_glob(glob, glob.contains('/') ? relative : relative.filename());
  });
}

// The part of a glob's match that comes after the glob's leading folders with no wildcard.
Path below_fixed_part(const Path& glob, const Path& match) {
  auto part = match.begin();
  for (const Path& pattern : glob) {
    if (part == match.end() || pattern.string().find_first_of("*?[") != std::string::npos) break;
    ++part;
  }
  return std::ranges::fold_left(part, match.end(), Path(), std::divides());
}

class Walker {
 public:
  explicit Walker(const FolderFilter& filter) : filter_(filter) {}

  void add(const Path& path, const Path& below_base) {
    const auto stat = path == "-" ? std::nullopt : io::FileStat::of(path);
    if (stat && stat->kind == io::FileStat::Kind::folder) {
      walk(path, "", below_base);
    } else {
      inputs_.push_back({.path = path, .stat = stat, .path_below_base = below_base});
    }
  }

  std::vector<ListedInput> take() { return std::move(inputs_); }

 private:
  void walk(const Path& folder, const Path& relative, const Path& below_base) {
    std::error_code error;
    if (fs::exists(folder / "_logsmelt", error) && !relative.empty()) return;
    if (!visited_.insert(fs::canonical(folder, error)).second) return;  // links may form a loop
    std::set<std::pair<RotatedName, Path>> entries;
    for (const Path& path : list_folder(folder, error)) entries.emplace(path, path);
    if (error) {
      inputs_.push_back(
          {.path = folder, .problem = fmt::format("cannot list {}: {}", folder.string(), error.message())});
    }
    for (const auto& [order, path] : entries) {
      const Path inner = relative / path.filename();
      if (filter_.excludes(inner)) continue;
      const auto stat = io::FileStat::of(path);
      if (stat && stat->kind == io::FileStat::Kind::folder) {
        walk(path, inner, below_base);
      } else if (filter_.includes(inner) || has_archive_suffix(path)) {
        inputs_.push_back({.path = path,
                           .in_folder = true,
                           .stat = stat,
                           .only_for_members = !filter_.includes(inner),
                           .path_in_folder = inner,
                           .path_below_base = below_base / inner});
      }
    }
  }

  const FolderFilter& filter_;
  std::set<Path> visited_;
  std::vector<ListedInput> inputs_;
};

}  // namespace

bool ListedInput::is_regular_file() const {
  std::error_code ignored;
  return member ? member->text.has_value() : remote || fs::is_regular_file(path, ignored);
}

std::unique_ptr<io::Input> ListedInput::open() const {
  if (member && member->text) return std::make_unique<io::Input>(path, *member->text);
  if (remote && stat) return std::make_unique<io::Input>(path, remote, *stat);
  if (open_pipe && *open_pipe) return std::move(*open_pipe);
  auto input = std::make_unique<io::Input>(path);
  input->read_ahead_with(read_ahead);
  return input;
}

ListedInput ListedInput::implied_at(Path other, const io::FileStat& other_stat) const {
  return {.path = std::move(other),
          .in_folder = true,
          .stat = other_stat,
          .is_implied = true,
          .only_for_members = only_for_members,
          .path_in_folder = path_in_folder,
          .path_below_base = path_below_base,
          .label_path = label_path.empty() ? path : label_path};
}

bool FolderFilter::includes(const Path& path_in_folder) const {
  return include.empty() || matches_any(include, path_in_folder);
}

bool FolderFilter::excludes(const Path& path_in_folder) const {
  const std::string name = path_in_folder.filename();
  return name.starts_with('.') || name == "_logsmelt" || matches_any(exclude, path_in_folder);
}

bool is_object_url(std::string_view input) {
  const std::string scheme = lower_case(input.substr(0, input.find("://")));
  return scheme.size() < input.size() &&
         (scheme == "s3" || scheme == "s3a" || scheme == "webhdfs" || scheme == "swebhdfs");
}

Path whole_path(const Path& path) {
  return is_object_url(path.native()) ? path : absolute(path).lexically_normal();
}

std::vector<ListedInput> list_inputs(const std::vector<std::string>& arguments, const FolderFilter& filter) {
  Walker walker(filter);
  for (const std::string& argument : arguments) {
    if (is_object_url(argument)) continue;
    std::error_code error;
    const std::vector<Path> paths =
        argument == "-" || fs::exists(argument, error) ? std::vector<Path>() : expand_glob(argument);
    if (paths.empty()) walker.add(argument, {});
    for (const Path& path : paths) walker.add(path, below_fixed_part(argument, path));
  }
  return walker.take();
}

}  // namespace logsmelt::sources
