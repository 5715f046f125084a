#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/address.h"
#include "core/time.h"

namespace logsmelt::detect {

// The unit that is scored: an IPv4 address, or an IPv6 /64, in which one host can use any address. The
// clients of a block sort together, after the block itself.
class Client {
 public:
  Client() = default;
  constexpr explicit Client(uint64_t bits) : bits_(bits) {}
  // Returns nullopt for the reserved IPv6 range whose numbers this class uses for IPv4.
  static std::optional<Client> of(Address address);

  [[nodiscard]] constexpr uint64_t bits() const { return bits_; }
  [[nodiscard]] constexpr bool is_v4() const { return bits_ >> 32 == 0xFFFF; }
  // The /16 or /48 that contains the client.
  [[nodiscard]] constexpr Client block() const { return Client(bits_ >> 16 << 16); }
  // The client's address whose low 64 bits are `host`.
  [[nodiscard]] Address address(uint64_t host) const;
  // "192.0.2.10", "2001:db8::/64"
  [[nodiscard]] std::string to_string() const;

  constexpr auto operator<=>(const Client&) const = default;

 private:
  uint64_t bits_;
};

// A set of the flows that select requests, with one bit for each.
using FlowBits = uint32_t;

// The fields of a row that the detector needs. Texts are stored as hashes, and a missing text as 0.
struct Request {
  Client client;
  Millis time;
  uint64_t host;  // the low bits of its address
  uint32_t agent;
  uint32_t path;
  uint32_t route;
  uint32_t session;
  FlowBits matched;
  bool is_page : 1;  // or a call that was served
  bool is_call : 1;
  bool is_asset : 1;
  bool is_post : 1;
  bool is_critical : 1;
  bool is_not_found : 1;
  bool is_redirected : 1;  // as an accepted form is
  bool has_referer : 1;
  bool is_impostor : 1;
  bool is_browser : 1;  // according to its user agent
  // The start of the path, only if the request matched a flow. The text belongs to whoever gave the request.
  uint8_t path_size;
  const char* path_text;

  [[nodiscard]] std::string_view matched_path() const { return {path_text, path_size}; }
};

// The hash is the same in every run, so verdicts are reproducible.
uint64_t hash_of(std::string_view text);

}  // namespace logsmelt::detect
