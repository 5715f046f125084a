// Visits tell clients, addresses and paths apart by 64-bit hashes, which are the same in every process.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace logsmelt::query {

// NULL, which is the empty text, has the hash 0.
uint64_t text_hash(std::string_view text);

constexpr uint64_t mix_bits(uint64_t bits) {
  bits = (bits ^ (bits >> 32)) * 0x9E37'79B9'7F4A'7C15;
  bits = (bits ^ (bits >> 29)) * 0xD6E8'FEB8'6659'FD93;
  return bits ^ (bits >> 32);
}

// Of two hashes. In SQL, _pair_hash() gives the same for two texts.
constexpr uint64_t pair_hash(uint64_t first, uint64_t second) {
  return mix_bits((first * 0xA076'1D64'78BD'642F) + second);
}

// What reports count as a visitor. It is never kNullInteger. In SQL, it is _pair_hash() | 1.
inline int64_t visitor_id(std::string_view client_ip, std::string_view agent) {
  return static_cast<int64_t>(pair_hash(text_hash(client_ip), text_hash(agent)) | 1);
}

// Reports count these addresses as numbers.
std::optional<int64_t> ipv4_number(std::string_view client_ip);

// Of the key by which detection knows a client: an IPv4 address, or the /64 of an IPv6 address.
uint64_t address_hash(std::string_view client_ip);

// For hash tables. Clients control the keys, so they must not be able to predict the slots.
struct SeededHash {
  using is_avalanching = void;  // tells Boost not to mix again

  SeededHash();
  uint64_t operator()(uint64_t key) const { return mix_bits(key ^ seed); }

  uint64_t seed;
};

}  // namespace logsmelt::query
