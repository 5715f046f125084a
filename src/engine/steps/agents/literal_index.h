#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace logsmelt::engine::steps::agents {

// Finds any of a few thousand literals in one pass, by hashing the three bytes at each position.
// Unlike an automaton it is built in microseconds, which matters to a run over a small file.
class LiteralIndex {
 public:
  static constexpr std::size_t kKeySize = 3;

  // Remembers where literals begin in pieces of text, for one thread and one index. Agents that differ only
  // in an id share all but one of their pieces.
  class Cache {
    friend LiteralIndex;
    struct Piece {
      std::uint64_t hash = 0;
      std::uint32_t starts = 0;
    };
    std::vector<Piece> pieces_;
  };

  // The literal must outlive the index. Its id is the number of literals added before it.
  // It must have at least kKeySize bytes.
  void add(std::string_view literal);

  // Calls `visit(id, offset)` for each occurrence, from left to right.
  template <typename Visit>
  void scan(std::string_view text, Visit visit, Cache* cache = nullptr) const {
    for (std::size_t from = 0; from + kKeySize <= text.size(); from += kOffsets) {
      const std::string_view piece = text.substr(from, kOffsets + kOverlap);
      std::uint32_t starts = cache == nullptr ? likely_starts(piece) : cached_starts(piece, *cache);
      for (; starts != 0; starts &= starts - 1) {
        const std::size_t at = from + static_cast<std::size_t>(std::countr_zero(starts));
        for (Id id = buckets_[bucket_of(&text[at])]; id != kNone; id = entries_[id].next) {
          const std::string_view literal = entries_[id].literal;
          // Literals in a bucket have similar first bytes, so comparing the last byte rules them out fastest.
          if (literal.size() <= text.size() - at && text[at + literal.size() - 1] == literal.back() &&
              text.substr(at).starts_with(literal)) {
            visit(std::size_t{id}, at);
          }
        }
      }
    }
  }

 private:
  using Id = std::uint16_t;
  static constexpr Id kNone = UINT16_MAX;
  static constexpr unsigned kBucketBits = 14;
  static constexpr unsigned kHeadBits = 15;
  static constexpr std::size_t kOffsets = 32;
  static constexpr std::size_t kOverlap = 8;

  struct Entry {
    std::string_view literal;
    Id next;
  };

  static std::size_t bucket_of(const char* key) {
    const auto byte = [key](int i) { return std::uint32_t{static_cast<unsigned char>(key[i])}; };
    return ((byte(0) | byte(1) << 8U | byte(2) << 16U) * 0x9E3779B1U) >> (32 - kBucketBits);
  }

  // Returns a bit for each of the first kOffsets offsets at which a literal may begin. The first three bytes
  // of literals are very common in browser agents, so it hashes more bytes, and it does not branch on the
  // result.
  [[nodiscard]] std::uint32_t likely_starts(std::string_view text) const;
  [[nodiscard]] std::uint32_t cached_starts(std::string_view piece, Cache& cache) const;

  std::vector<std::uint8_t> heads_ = std::vector<std::uint8_t>(std::size_t{1} << kHeadBits);
  std::vector<Id> buckets_ = std::vector<Id>(std::size_t{1} << kBucketBits, kNone);
  std::vector<Entry> entries_;
};

}  // namespace logsmelt::engine::steps::agents
