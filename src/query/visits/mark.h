#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace logsmelt::query {

enum class Kind : uint8_t { person, unconfirmed, bot };
constexpr std::array<std::string_view, 3> kKindNames{"person", "unconfirmed", "bot"};

// What judging says about one row of `hits`.
using Mark = uint16_t;

namespace mark {
constexpr Mark kReason = 63;  // the index of the most telling sign of its visit
constexpr int kKindShift = 6;
constexpr Mark kKind = 3 << kKindShift;
constexpr Mark kProxied = 1 << 8;
constexpr Mark kPage = 1 << 9;      // by today's rules and the lake's settings
constexpr Mark kCrawler = 1 << 10;  // a verdict covers it

constexpr Kind kind_in(Mark mark) {
  return static_cast<Kind>((mark & kKind) >> kKindShift);
}
}  // namespace mark

}  // namespace logsmelt::query
