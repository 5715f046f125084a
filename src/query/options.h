#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace logsmelt::query {

// What the user gave, by the name of the option.
struct Options : std::map<std::string, std::string, std::less<>> {
  using map::map;

  [[nodiscard]] std::optional<std::string> value(std::string_view name) const {
    const auto found = find(name);
    return found == end() ? std::nullopt : std::optional(found->second);
  }
};

}  // namespace logsmelt::query
