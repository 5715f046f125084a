#include "sources/file/path_labels.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "core/unicode.h"
#include "sources/file/rotation.h"

namespace logsmelt::sources {
namespace {

// Takes the text up to the next {N} from `value`, and that N. False if there is none.
bool take_placeholder(std::string_view& value, std::string_view& before, int& number) {
  static const RE2 kPlaceholder(R"((?s)(.*?)\{(-?\d{1,3})\})", RE2::Latin1);
  return RE2::Consume(&value, kPlaceholder, &before, &number);
}

void for_each_placeholder(const config::Setting& settings, const auto& action) {
  const config::Setting* labels = settings.find("labels");
  if (labels == nullptr) return;
  for (const config::Setting& label : labels->children) {
    std::string_view value = label.value;
    std::string_view before;
    for (int number = 0; take_placeholder(value, before, number);) action(label, number);
  }
}

// A log must keep its labels when it is rotated, or it would be stored again. But web-1 and 10.0.0.1 are not
// rotated names.
std::string name_before_rotation(const Path& path) {
  constexpr std::array<std::string_view, 4> kLogEndings{"log", ".json", ".jsonl", ".txt"};
  std::string name = RotatedName(path).live_name;
  const auto is_ending = [&](std::string_view ending) { return lower_case(name).ends_with(ending); };
  if (std::ranges::any_of(kLogEndings, is_ending)) return name;
  return (has_compression_suffix(path) ? path.stem() : path.filename()).string();
}

std::optional<std::string> path_part(const ListedInput& input, int number) {
  const Path whole = whole_path(input.label_path.empty() ? input.path : input.label_path);
  if (number == -1) return name_before_rotation(whole);
  const Path path = number > 0 ? input.path_below_base.parent_path() : whole.relative_path();
  const std::vector<Path> parts(path.begin(), path.end());
  const ptrdiff_t index = number > 0 ? number - 1 : std::ssize(parts) + number;
  if (index < 0 || index >= std::ssize(parts)) return std::nullopt;
  return parts[static_cast<size_t>(index)].string();
}

}  // namespace

void check_path_labels(const config::Setting& settings) {
  for_each_placeholder(settings, [](const config::Setting& label, int number) {
    if (number != 0) return;
    label.refuse(
        fmt::format("the label `{}` has {{0}}, but the parts of a path are counted from 1", label.key),
        "{1} is the first folder below the one that you name, and {-1} is the file's name");
  });
}

void refuse_path_labels(const config::Setting& settings, std::string_view source) {
  for_each_placeholder(settings, [&](const config::Setting& label, int number) {
    label.refuse(fmt::format("the label `{}` takes {{{}}} from a file's path, and {} has none", label.key,
                             number, source),
                 "give the label a constant value");
  });
}

std::expected<lake::Labels, Error> labels_for(const ListedInput& input, const lake::Labels& labels) {
  lake::Labels filled;
  for (const auto& [name, pattern] : labels) {
    std::string& value = filled[name];
    std::string_view rest = pattern;
    std::string_view before;
    for (int number = 0; take_placeholder(rest, before, number);) {
      const auto part = path_part(input, number);
      if (!part) {
        return std::unexpected(
            failure(fmt::format("the path {} has no part {{{}}} for the label `{}`", input.path.string(),
                                number, name))
                .hint("{1} is the first folder below the folder, archive or quoted glob that you name;\n"
                      "{-1} is the file's name, and {-2} its folder"));
      }
      value += before;
      append_as_utf8(*part, value);
    }
    value += rest;
  }
  return filled;
}

}  // namespace logsmelt::sources
