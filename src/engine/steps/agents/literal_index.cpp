#include "engine/steps/agents/literal_index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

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

std::uint32_t LiteralIndex::likely_starts(std::string_view text) const {
  const std::size_t count = std::min(kOffsets, text.size() - kKeySize + 1);
  std::array<char, kOffsets + kOverlap> padded{};
  const char* bytes = text.data();
  if (text.size() < padded.size()) bytes = std::ranges::copy(text, padded.data()).out - text.size();
  const std::uint8_t* heads = heads_.data();
  std::uint32_t starts = 0;
  for (std::size_t at = count; at-- > 0;) {
    const auto head = load<std::uint64_t>(bytes + at);
    const unsigned bits = (heads[hash_of(head, kKeySize, kHeadBits)] & kShortBit) |
                          (heads[hash_of(head, kLongHead, kHeadBits)] & kLongBit);
    starts = (starts * 2) + (bits != 0 ? 1 : 0);
  }
  return starts;
}

std::uint32_t LiteralIndex::cached_starts(std::string_view piece, Cache& cache) const {
  constexpr std::size_t kPieces = 16384;
  if (cache.pieces_.empty()) cache.pieces_.resize(kPieces);
  // Clients control the text, so they must not be able to predict the seed.
  const std::uint64_t hash =
      XXH3_64bits_withSeed(piece.data(), piece.size(), reinterpret_cast<uintptr_t>(&cache));
  Cache::Piece& known = cache.pieces_[hash % kPieces];
  if (known.hash == hash) return known.starts;
  known = {.hash = hash};
  for (std::uint32_t starts = likely_starts(piece); starts != 0; starts &= starts - 1) {
    const int at = std::countr_zero(starts);
    const std::string_view rest = piece.substr(static_cast<std::size_t>(at));
    for (Id id = buckets_[bucket_of(rest.data())]; id != kNone; id = entries_[id].next) {
      if (rest.starts_with(entries_[id].literal.substr(0, rest.size()))) known.starts |= 1U << at;
    }
  }
  return known.starts;
}

}  // namespace logsmelt::engine::steps::agents
