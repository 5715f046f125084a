#include "query/visits/hashes.h"

#include <xxhash.h>

#include "core/address.h"

namespace logsmelt::query {

uint64_t text_hash(std::string_view text) {
  return text.empty() ? 0 : XXH3_64bits(text.data(), text.size());
}

std::optional<int64_t> ipv4_number(std::string_view client_ip) {
  const auto address = Address::parse(client_ip);
  return address && address->is_v4() ? std::optional<int64_t>(address->v4()) : std::nullopt;
}

uint64_t address_hash(std::string_view client_ip) {
  const auto v6 = client_ip.contains(':') ? Address::parse(client_ip) : std::nullopt;
  return v6 ? mix_bits(static_cast<uint64_t>(v6->bits() >> 64) + 1) : text_hash(client_ip);
}

}  // namespace logsmelt::query
