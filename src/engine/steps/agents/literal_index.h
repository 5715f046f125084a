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

  // The literal must outlive the index. Its id is the number of literals added before it.
  // It must have at least kKeySize bytes.
  void add(std::string_view literal);

  // Calls `visit(id, offset)` for each occurrence, from left to right.
  template <typename Visit>
  void scan(std::string_view text, Visit visit) const {
    for (std::size_t from = 0; from + kKeySize <= text.size(); from += 64) {
      for (std::uint64_t starts = likely_starts(text.substr(from)); starts != 0; starts &= starts - 1) {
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

  struct Entry {
    std::string_view literal;
    Id next;
  };

  static std::size_t bucket_of(const char* key) {
    const auto byte = [key](int i) { return std::uint32_t{static_cast<unsigned char>(key[i])}; };
    return ((byte(0) | byte(1) << 8U | byte(2) << 16U) * 0x9E3779B1U) >> (32 - kBucketBits);
  }

  // Returns a bit for each of the first 64 offsets at which a literal may begin. The first three bytes of
  // literals are very common in browser agents, so it hashes more bytes, and it does not branch on the
  // result.
  [[nodiscard]] std::uint64_t likely_starts(std::string_view text) const;

  std::vector<std::uint8_t> heads_ = std::vector<std::uint8_t>(std::size_t{1} << kHeadBits);
  std::vector<Id> buckets_ = std::vector<Id>(std::size_t{1} << kBucketBits, kNone);
  std::vector<Entry> entries_;
};

}  // namespace logsmelt::engine::steps::agents
