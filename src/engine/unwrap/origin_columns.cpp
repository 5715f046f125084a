#include "engine/unwrap/origin_columns.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/text.h"
#include "core/unicode.h"

namespace logsmelt::engine::unwrap {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view Origin::*>, 4> kOriginColumns{
    {{"machine", &Origin::machine},
     {"container", &Origin::container},
     {"pod", &Origin::pod},
     {"namespace", &Origin::pod_namespace}}};

// Removes and returns what follows the last `separator`, or else all of the text.
std::string_view take_last(std::string_view& text, char separator) {
  const size_t at = text.rfind(separator);
  const std::string_view last = at == std::string_view::npos ? text : text.substr(at + 1);
  text = text.substr(0, at == std::string_view::npos ? 0 : at);
  return last;
}

bool is_id(std::string_view text, size_t shortest) {
  return text.size() >= shortest &&
         std::ranges::all_of(text, [](char c) { return c == '-' || hex_value(c) >= 0; });
}

}  // namespace

void add_origin_columns(Schema& requests) {
  for (const auto& [name, member] : kOriginColumns) {
    if (!requests.find(name)) {
      requests.fields.push_back({.name = std::string(name), .extra = true, .on_demand = true});
    }
  }
}

Origin origin_in_path(std::string_view path) {
  std::string_view file = take_last(path, '/');
  file = file.substr(0, file.rfind(".log"));
  Origin origin;
  if (const std::string_view id = file.substr(0, 64); file.substr(id.size()) == "-json" && is_id(id, 64)) {
    // Docker's containers/ID/ID-json.log. The ID is shortened as in `docker ps`.
    origin.container = id.substr(0, 12);
  } else if (parse_digits(file)) {  // pods/NAMESPACE_POD_UID/CONTAINER/0.log
    origin.container = take_last(path, '/');
    std::string_view folder = take_last(path, '/');
    if (std::ranges::count(folder, '_') != 2 || !is_id(take_last(folder, '_'), 32)) return {};
    origin.pod = take_last(folder, '_');
    origin.pod_namespace = folder;
  } else {  // containers/POD_NAMESPACE_CONTAINER-ID.log
    if (std::ranges::count(file, '_') != 2 || !is_id(take_last(file, '-'), 64)) return {};
    origin.container = take_last(file, '_');
    origin.pod_namespace = take_last(file, '_');
    origin.pod = file;
  }
  return origin;
}

void complete_origins(std::string_view source, std::span<Origin> origins) {
  const Origin of_source = origin_in_path(source);
  std::string_view last_file;
  Origin of_file;
  for (Origin& origin : origins) {
    if (origin.file != last_file) {
      last_file = origin.file;
      of_file = origin_in_path(last_file);
    }
    const Origin& named = of_file.container.empty() ? of_source : of_file;
    if (origin.container.empty() && named.pod.empty()) origin.container = named.container;
    if (named.pod.empty() || !origin.pod.empty()) continue;
    origin.pod = named.pod;
    origin.pod_namespace = named.pod_namespace;
    origin.container = named.container;
  }
}

void fill_origin_columns(std::span<const Origin> origins, Batch& requests) {
  std::string text;
  for (const auto& [name, member] : kOriginColumns) {
    const auto index = requests.schema().find(name);
    if (!index) continue;
    // If it is not on demand, a format, a label or a step has taken the name.
    Column& column = requests[*index];
    if (!requests.schema().fields[*index].on_demand || !column.live || column.type != Type::text) continue;
    std::string_view last;
    Code code = kNullCode;
    for (Row row = 0; row < origins.size(); ++row) {
      const std::string_view value = origins[row].*member;
      if (value.empty()) continue;
      if (value.size() != last.size() || (value.data() != last.data() && value != last)) {
        text.clear();
        append_as_utf8(value, text);
        code = column.dictionary->add(text);
        column.dormant = false;
        last = value;
      }
      if (column.codes[row] == kNullCode) column.codes[row] = code;
    }
  }
}

}  // namespace logsmelt::engine::unwrap
