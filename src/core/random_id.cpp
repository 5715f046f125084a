#include "core/random_id.h"

#include <fmt/format.h>

#include <random>

namespace logsmelt {

std::string random_id(size_t digits) {
  std::random_device random;
  std::string id;
  while (id.size() < digits) id += fmt::format("{:08x}", random());
  return id.substr(0, digits);
}

}  // namespace logsmelt
