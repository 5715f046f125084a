#include "core/seeded_hash.h"

#include <random>

namespace logsmelt {

SeededHash::SeededHash() {
  static const uint64_t process_seed = std::random_device()();
  seed = mix_bits(process_seed);
}

}  // namespace logsmelt
