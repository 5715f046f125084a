#pragma once

#include <string>
#include <string_view>

#include "core/text.h"

namespace logsmelt {

// A % that is not followed by two hexadecimal digits is kept as it is.
inline std::string percent_decoded(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const int byte = text.front() == '%' ? hex_number(text.substr(1), 2) : -1;
    out += byte < 0 ? text.front() : static_cast<char>(byte);
    text.remove_prefix(byte < 0 ? 1 : 3);
  }
  return out;
}

// Encodes every byte but letters, digits, -._~ and those in `kept`.
inline std::string percent_encoded(std::string_view text, std::string_view kept = {}) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_alphanumeric(c) || std::string_view("-._~").contains(c) || kept.contains(c)) {
      out += c;
    } else {
      out += {'%', kDigits[byte / 16], kDigits[byte % 16]};
    }
  }
  return out;
}

}  // namespace logsmelt
