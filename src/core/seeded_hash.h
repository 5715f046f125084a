#pragma once

#include <cstdint>

namespace logsmelt {

constexpr uint64_t mix_bits(uint64_t bits) {
  bits = (bits ^ (bits >> 32)) * 0x9E37'79B9'7F4A'7C15;
  bits = (bits ^ (bits >> 29)) * 0xD6E8'FEB8'6659'FD93;
  return bits ^ (bits >> 32);
}

// For hash tables. Clients control the keys, so they must not be able to predict the slots.
struct SeededHash {
  using is_avalanching = void;  // tells Boost not to mix again

  SeededHash();
  uint64_t operator()(uint64_t key) const noexcept { return mix_bits(key ^ seed); }

  uint64_t seed;
};

}  // namespace logsmelt
