#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/schema.h"

namespace logsmelt::query {

// One way to count the rows of a day. A row of a summary has its keys, `is_page`, `is_crawler`, `_kind`,
// `_reason` and `_is_proxied`, and then `_weight`, the sum of `bytes` and the latest `ts` of the rows that
// have them. Several rows may have the same keys.
struct Summary {
  std::string_view name;
  std::string_view extra_keys{};
  // It has the columns about a client, and `_visitor`, `_ipv4` and `_other_ip`. A row that is not a named
  // bot's stays within one visit, so that its `ts` finds that visit.
  bool has_clients = false;
  bool has_quarters = false;  // a row stays within a quarter of an hour
  enum class Rows : uint8_t { all, pages, not_found } rows = Rows::all;
  // Its `path` is good only for route_of(), because the ids in it are folded.
  bool only_routes = false;

  // Those that `hits` has.
  [[nodiscard]] std::vector<Field> keys(const Schema& hits) const;
};

// Those that have clients come last.
constexpr std::array kSummaries{
    Summary{.name = "quarters", .extra_keys = "protocol,country_code,country", .has_quarters = true},
    Summary{.name = "paths", .extra_keys = "path,bot_name,bot_category"},
    Summary{.name = "routes", .extra_keys = "path", .has_quarters = true, .only_routes = true},
    Summary{.name = "clients", .has_clients = true, .has_quarters = true},
    Summary{.name = "views", .extra_keys = "path,referer", .has_clients = true, .rows = Summary::Rows::pages},
    Summary{.name = "missing",
            .extra_keys = "path,referer",
            .has_clients = true,
            .rows = Summary::Rows::not_found}};

}  // namespace logsmelt::query
