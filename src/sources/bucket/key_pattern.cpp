#include "sources/bucket/key_pattern.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "sources/file/rotation.h"

namespace logsmelt::sources {
namespace {

// The markers of Hadoop, Spark and AWS, and files that get another name once they are complete.
bool is_marker_or_unfinished(std::string_view name) {
  constexpr std::array<std::string_view, 6> kNames{
      "_SUCCESS",   "_temporary",           "_spark_metadata",
      "_delta_log", "ELBAccessLogTestFile", "ELBConnectionLogTestFile"};
  constexpr std::array<std::string_view, 3> kEndings{".tmp", "._COPYING_", "_$folder$"};
  return std::ranges::contains(kNames, name) ||
         std::ranges::any_of(kEndings, [&](std::string_view ending) { return name.ends_with(ending); });
}

}  // namespace

KeyPattern::KeyPattern(std::string text)
    : text_(std::move(text)),
      folder_(text_.empty() || text_.ends_with('/') ? text_ : text_ + '/'),
      wildcard_(text_.find_first_of("*?[")) {
  if (wildcard_ == std::string::npos) return;
  for (const std::string_view part : split(std::string_view(folder_).substr(0, folder_.size() - 1), '/')) {
    globs_.emplace_back(part);
  }
}

std::vector<std::string> KeyPattern::prefixes() const {
  if (!globs_.empty()) return {text_.substr(0, wildcard_)};
  if (folder_ == text_) return {folder_};
  return {folder_, text_};
}

// As with files, a name that exists is not taken for a glob.
std::optional<KeyPattern::Base> KeyPattern::base_of(std::string_view key) const {
  if (key == text_) return Base{.fixed = key.size(), .named = key.size()};
  if (key.starts_with(folder_)) return Base{.fixed = folder_.size(), .named = folder_.size()};
  if (globs_.empty()) return std::nullopt;
  size_t begin = 0;
  for (const std::string& glob : globs_) {
    if (begin > key.size()) return std::nullopt;
    const std::string name(key.substr(begin, key.find('/', begin) - begin));
    const bool is_hidden = name.starts_with('.') || is_marker_or_unfinished(name);
    if (name != glob && (is_hidden || !matches_glob(glob, name))) return std::nullopt;
    begin += name.size() + 1;
  }
  if (begin > key.size() && text_.ends_with('/')) return std::nullopt;
  return Base{.fixed = std::min(text_.rfind('/', wildcard_) + 1, key.size()),
              .named = std::min(begin, key.size())};
}

std::optional<ListedInput> KeyPattern::input_for(std::string_view key, const FolderFilter& filter) const {
  const std::optional<Base> base = base_of(key);
  if (!base) return std::nullopt;
  ListedInput input{.path = {}, .path_below_base = Path(key.substr(base->fixed)).relative_path()};
  if (base->named == key.size()) return input;
  for (const std::string_view name : split(key.substr(base->named), '/')) {
    if (name.empty()) continue;
    input.path_in_folder /= name;
    if (is_marker_or_unfinished(name) || filter.excludes(input.path_in_folder)) return std::nullopt;
  }
  input.in_folder = true;
  input.only_for_members = !filter.includes(input.path_in_folder);
  if (input.only_for_members && !has_archive_suffix(input.path_in_folder)) return std::nullopt;
  return input;
}

}  // namespace logsmelt::sources
