#pragma once

#include <string>
#include <string_view>

namespace logsmelt::runtime {

// In lower case, without a port or a final dot. Empty if the text is neither a name nor an address.
std::string canonical_host(std::string_view text);

}  // namespace logsmelt::runtime
