#pragma once

#include <memory>
#include <optional>
#include <span>

#include "config/setting.h"
#include "core/address.h"

namespace re2 {
class RE2;
}

namespace logsmelt::detect {

// A crawler that is never flagged, such as that of a search engine.
struct AllowedCrawler {
  std::shared_ptr<const re2::RE2> agent;
  std::optional<AddressSet> ranges{};  // published by its owner; if empty, the user agent alone is trusted

  // Returns nullopt if the crawler is disabled.
  static std::optional<AllowedCrawler> compile(const config::Setting& table);
  // Joins their patterns, so that one pass clears an agent that names none. Returns nullopt if they cannot be
  // joined.
  static std::optional<AllowedCrawler> any_of(std::span<const AllowedCrawler> crawlers);

  [[nodiscard]] bool is_named_in(std::string_view user_agent) const;
};

}  // namespace logsmelt::detect
