#include "runtime/settings/host_name.h"

#include <algorithm>

#include "core/address.h"
#include "core/text.h"
#include "engine/parse/values.h"

namespace logsmelt::runtime {

std::string canonical_host(std::string_view text) {
  constexpr size_t kLongestName = 253;
  if (const auto address = Address::parse_endpoint(text)) return address->to_string();
  text = engine::parse::without_port(text);
  if (text.ends_with('.')) text.remove_suffix(1);
  // $server_name may be nginx's "_" or "*.example.org".
  const auto is_allowed = [](char c) { return is_alphanumeric(c) || std::string_view(".-_*").contains(c); };
  return text.size() <= kLongestName && std::ranges::all_of(text, is_allowed) ? lower_case(text) : "";
}

}  // namespace logsmelt::runtime
