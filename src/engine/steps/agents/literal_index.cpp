#include "engine/steps/agents/literal_index.h"

#include <algorithm>
#include <array>

#include "core/bytes.h"
#include "core/error.h"

namespace logsmelt::engine::steps::agents {
namespace {

// The head of a literal is its first six bytes, or its first three if it is shorter. Each kind of head has
// its own bit.
constexpr std::size_t kLongHead = 6;
constexpr std::uint8_t kShortBit = 1;
constexpr std::uint8_t kLongBit = 2;

std::uint64_t first_bytes(std::string_view text) {
  std::array<char, 8> bytes{};
  std::ranges::copy(text.substr(0, bytes.size()), bytes.begin());
  return load<std::uint64_t>(bytes.data());
}

// Shifting the multiplier drops the bytes that follow the head.
std::size_t hash_of(std::uint64_t bytes, std::size_t length, unsigned bits) {
  return (bytes * (0x9E3779B97F4A7C15 << (64 - (8 * length)))) >> (64 - bits);
}

}  // namespace

void LiteralIndex::add(std::string_view literal) {
  ensure(literal.size() >= kKeySize && entries_.size() < kNone);
  Id& head = buckets_[bucket_of(&literal.front())];
  entries_.push_back({.literal = literal, .next = head});
  head = static_cast<Id>(entries_.size() - 1);
  const bool is_long = literal.size() >= kLongHead;
  heads_[hash_of(first_bytes(literal), is_long ? kLongHead : kKeySize, kHeadBits)] |=
      is_long ? kLongBit : kShortBit;
}

std::uint64_t LiteralIndex::likely_starts(std::string_view text) const {
  constexpr std::size_t kOffsets = 64;
  const std::size_t count = std::min(kOffsets, text.size() - kKeySize + 1);
  std::array<char, kOffsets + 8> padded{};
  const char* bytes = text.data();
  if (text.size() < padded.size()) bytes = std::ranges::copy(text, padded.data()).out - text.size();
  const std::uint8_t* heads = heads_.data();
  std::uint64_t starts = 0;
  for (std::size_t at = count; at-- > 0;) {
    const auto head = load<std::uint64_t>(bytes + at);
    const unsigned bits = (heads[hash_of(head, kKeySize, kHeadBits)] & kShortBit) |
                          (heads[hash_of(head, kLongHead, kHeadBits)] & kLongBit);
    starts = (starts * 2) + (bits != 0 ? 1 : 0);
  }
  return starts;
}

}  // namespace logsmelt::engine::steps::agents
