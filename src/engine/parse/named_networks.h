// The networks in data/proxies.txt: the large CDNs, and `private`.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/address.h"

namespace logsmelt::engine::parse {

std::vector<std::string> network_names();

// Empty if no list has that name.
std::span<const AddressRange> network_named(std::string_view name);

// Returns a name such as "cloudflare" or "private", or nothing if no list has the address. The text is
// static.
std::string_view network_of(Address address);

}  // namespace logsmelt::engine::parse
