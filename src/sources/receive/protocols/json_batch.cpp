#include "sources/receive/protocols/json_batch.h"

#include <algorithm>

#include "core/text.h"
#include "engine/unwrap/json_text.h"

namespace logsmelt::sources {
namespace {

// Removes and returns the object or string at the front. It is empty if there is none.
std::string_view take_item(std::string_view& rest) {
  if (!rest.starts_with('{') && !rest.starts_with('"')) return {};
  const char* end = engine::unwrap::skip_value(rest.data(), rest.data() + rest.size());
  if (end == nullptr) return {};
  const std::string_view item(rest.data(), end);
  rest = trim(rest.substr(item.size()));
  return item;
}

void append_item(std::string_view item, std::string& lines) {
  const size_t start = lines.size();
  lines += item;
  char* out = lines.data() + start;
  if (item.starts_with('"')) {
    engine::unwrap::decode_string(item.data() + 1, item.data() + item.size(), out);
    lines.resize(static_cast<size_t>(out - lines.data()));
  } else if (item.contains('\n')) {
    std::replace(out, out + item.size(), '\n', ' ');  // in JSON it can only be white space
  }
  if (!lines.ends_with('\n')) lines += '\n';
}

std::optional<std::string> array_as_lines(std::string_view rest) {
  if (!rest.ends_with(']')) return std::nullopt;
  std::string lines;
  lines.reserve(rest.size());
  for (rest = trim(rest.substr(1, rest.size() - 2)); !rest.empty(); rest = trim(without_prefix(rest, ","))) {
    const std::string_view item = take_item(rest);
    if (item.empty() || (!rest.empty() && !rest.starts_with(','))) return std::nullopt;
    append_item(item, lines);
  }
  return lines;
}

std::optional<std::string> objects_as_lines(std::string_view rest) {
  std::string_view first_line = trim(rest.substr(0, rest.find('\n')));
  if (!take_item(first_line).empty() && first_line.empty()) return std::nullopt;
  std::string lines;
  while (!rest.empty()) {
    const std::string_view item = take_item(rest);
    if (!item.starts_with('{')) return std::nullopt;
    append_item(item, lines);
  }
  return lines;
}

}  // namespace

bool begins_json_array(std::string_view body) {
  body = trim(body);
  return body.starts_with('[') && trim(body.substr(1)).substr(0, 1).find_first_of("{\"]") == 0;
}

std::optional<std::string> json_batch_as_lines(std::string_view body) {
  body = trim(body);
  if (begins_json_array(body)) return array_as_lines(body);
  return body.starts_with('{') ? objects_as_lines(body) : std::nullopt;
}

}  // namespace logsmelt::sources
