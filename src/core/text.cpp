#include "core/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/bytes.h"

namespace logsmelt {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::ranges::iota(row, size_t{0});
  for (const char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (to_lower(c) == to_lower(b[j]) ? 0 : 1);
      diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  return absl::AsciiStrToLower(text);
}

std::string to_hex(std::span<const unsigned char> bytes) {
  return absl::BytesToHexString(bytes_in(bytes));
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) parts.emplace_back(part);
  return parts;
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items;
  for (const std::string_view item : split(text, ',')) items.emplace_back(trim(item));
  return items;
}

std::string replace_all(std::string_view text,
                        std::initializer_list<std::pair<std::string_view, std::string_view>> pairs) {
  return absl::StrReplaceAll(text, pairs);
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

bool matches_glob(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool is_column_name(std::string_view name) {
  return !name.empty() && is_letter(name[0]) && std::ranges::all_of(name, [](char c) {
    return c == '_' || (is_alphanumeric(c) && c == to_lower(c));
  });
}

std::string suggest(std::string_view typed, std::span<const std::string> choices) {
  const auto distance = [&](const std::string& choice) { return edit_distance(typed, choice); };
  const auto nearest = std::ranges::min_element(choices, {}, [&](const std::string& choice) {
    return std::pair(distance(choice), !std::ranges::is_permutation(typed, choice));
  });
  // Two edits can turn a short word into almost any other, so for short words they must only reorder letters.
  const size_t letters = without_prefix(typed, "--").size();
  if (nearest != choices.end() &&
      distance(*nearest) <=
          std::max<size_t>(letters / 3,
                           letters > 3 || std::ranges::is_permutation(typed, *nearest) ? 2 : 1)) {
    return fmt::format("did you mean `{}`?", *nearest);
  }
  return "choose from " + join(choices, ", ");
}

std::optional<uint64_t> parse_size(std::string_view text) {
  text = trim(text);
  double value = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), value, std::chars_format::fixed);
  if (error != std::errc{}) return std::nullopt;
  const std::string unit = lower_case(trim({rest, text.end()}));
  if (!unit.empty() && unit != "b") {
    const size_t power = std::string_view("kmgt").find(unit[0]);
    const std::string tail = unit.substr(1);
    if (power == std::string_view::npos || (!tail.empty() && tail != "b" && tail != "ib")) {
      return std::nullopt;
    }
    value *= static_cast<double>(uint64_t{1024} << (10 * power));
  }
  return value >= 0 && value < 1e18 ? std::optional(static_cast<uint64_t>(value)) : std::nullopt;
}

std::string format_size(uint64_t bytes) {
  constexpr std::array kUnits{"B", "KB", "MB", "GB", "TB"};
  auto value = static_cast<double>(bytes);
  size_t unit = 0;
  for (; value >= 1024 && unit + 1 < kUnits.size(); ++unit) value /= 1024;
  return fmt::format("{:.{}f} {}", value, unit > 0 && value < 10 ? 1 : 0, kUnits[unit]);
}

std::string format_count(uint64_t count) {
  return fmt::format("{}", fmt::group_digits(count));
}

}  // namespace logsmelt
