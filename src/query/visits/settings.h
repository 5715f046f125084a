#pragma once

#include <string>
#include <string_view>

#include "lake/lake.h"

namespace logsmelt::query {

// An empty setting counts as missing.
std::string setting_of(const lake::Snapshot& snapshot, const char* key, const std::string& otherwise = "");

// `rows` is a SELECT from `hits`. In the result, the path of a page includes the query parameters that name
// it.
std::string with_page_names(const std::string& rows, const lake::Snapshot& snapshot);

}  // namespace logsmelt::query
