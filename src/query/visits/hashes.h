// Visits tell clients, addresses and paths apart by 64-bit hashes, which are the same in every process.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/seeded_hash.h"

namespace logsmelt::query {

// NULL, which is the empty text, has the hash 0.
uint64_t text_hash(std::string_view text);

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

}  // namespace logsmelt::query
