#pragma once

#include <cstddef>
#include <string>

namespace logsmelt {

// Random hexadecimal digits, for a name that no other process uses. They are not for secrets.
std::string random_id(size_t digits);

}  // namespace logsmelt
