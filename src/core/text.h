#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// ASCII helpers. They do not depend on the locale.
namespace logsmelt {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
  return static_cast<unsigned>((c | 0x20) - 'a') < 26;
}
constexpr bool is_alphanumeric(char c) {
  return is_digit(c) || is_letter(c);
}
constexpr bool is_space(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}
constexpr char to_lower(char c) {
  return is_letter(c) ? static_cast<char>(c | 0x20) : c;
}
// -1 for anything but a hexadecimal digit.
constexpr int hex_value(char c) {
  if (is_digit(c)) return c - '0';
  const char lower = to_lower(c);
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}
// Parses the first `digits` characters as a hexadecimal number, or returns -1.
constexpr int hex_number(std::string_view text, size_t digits) {
  if (text.size() < digits) return -1;
  int value = 0;
  for (const char c : text.substr(0, digits)) {
    if (hex_value(c) < 0) return -1;
    value = (value * 16) + hex_value(c);
  }
  return value;
}

// Parses a text that consists of one to eighteen digits.
constexpr std::optional<int64_t> parse_digits(std::string_view text) {
  if (text.empty() || text.size() > 18) return std::nullopt;
  int64_t value = 0;
  for (const char c : text) {
    if (!is_digit(c)) return std::nullopt;
    value = (value * 10) + (c - '0');
  }
  return value;
}

constexpr std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}
constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return trim_end(text);
}

// For a few characters, these two are much faster than find_first_of(), which calls memchr() for every byte.
constexpr bool is_one_of(char c, std::string_view characters) {
  bool found = false;
  for (const char each : characters) found |= c == each;
  return found;
}
// The text before the first of the characters.
constexpr std::string_view before_any(std::string_view text, std::string_view characters) {
  size_t size = 0;
  while (size < text.size() && !is_one_of(text[size], characters)) ++size;
  return text.substr(0, size);
}

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view without_prefix(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

std::string lower_case(std::string_view text);
std::string to_hex(std::span<const unsigned char> bytes);
std::vector<std::string_view> split(std::string_view text, char separator);
// Splits "a, b" at commas and trims the items.
std::vector<std::string> split_list(std::string_view text);
// Works in one pass, so inserted text is never replaced again.
std::string replace_all(std::string_view text,
                        std::initializer_list<std::pair<std::string_view, std::string_view>> pairs);
std::string join(std::span<const std::string> parts, std::string_view separator);
bool matches_glob(const std::string& pattern, const std::string& text);
// Lower-case letters, digits and underscores, starting with a letter.
bool is_column_name(std::string_view name);

// "did you mean `x`?" for a near miss, else "choose from a, b, c".
std::string suggest(std::string_view typed, std::span<const std::string> choices);

// Parses "512MB", "1.5 GiB" or "4096". All units are powers of 1024.
std::optional<uint64_t> parse_size(std::string_view text);
std::string format_size(uint64_t bytes);
// "1,234,567"
std::string format_count(uint64_t count);

}  // namespace logsmelt
