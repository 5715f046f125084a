#pragma once

#include <string_view>

#include "core/bytes.h"
#include "core/text.h"
#include "engine/unwrap/layer.h"

namespace logsmelt::engine::unwrap {

// Most bare lines begin with an IPv4 address, and no wrapper does.
inline bool begins_with_ipv4(std::string_view line) {
  if (line.size() < 4 || !is_digit(line[0])) return false;
  // Branches on the place of the dot would often be mispredicted. XOR turns a dot into a zero byte, and only
  // such a byte gains its high bit when 1 is subtracted.
  const uint32_t bytes = load<uint32_t>(line.data()) ^ 0x2E2E2E2E;
  return ((bytes - 0x01010101) & ~bytes & 0x80808080) != 0;
}

// Reads the prefix of syslog, CRI, compose or kubectl into `layer`, which must be new.
bool read_prefix(std::string_view line, Layer& layer);

}  // namespace logsmelt::engine::unwrap
