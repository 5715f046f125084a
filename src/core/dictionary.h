#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "core/buffer.h"

namespace logsmelt {

using Code = uint32_t;
constexpr Code kNullCode = 0;

// The values of a text column, numbered from 1. A value is hashed once, when it is added. After that, steps,
// masking and outputs use its code as an array index. The empty text is NULL.
class Dictionary {
 public:
  // If `distinct` is false, nothing is hashed and equal values get different codes. This suits columns whose
  // values rarely repeat.
  explicit Dictionary(bool distinct = true, uint64_t epoch = 1);

  // Adding invalidates views, so the values must not point into this dictionary.
  Code add(std::string_view value);
  void add_all(std::span<const std::string_view> values, std::span<Code> codes);
  // Copies all values of `other` at once. Neither may be distinct(). Returns what to add to its codes.
  Code take_all(const Dictionary& other);

  std::string_view operator[](Code code) const { return value_at(offsets_[code]); }

  void prefetch(Code code) const { __builtin_prefetch(arena_.data() + offsets_[code]); }

  // One more than the highest code.
  [[nodiscard]] size_t size() const { return offsets_.size(); }
  [[nodiscard]] size_t memory() const { return used_ + bytes_of(offsets_) + bytes_of(slots_); }
  [[nodiscard]] bool distinct() const { return !slots_.empty(); }
  // Changes whenever the existing codes become invalid.
  [[nodiscard]] uint64_t epoch() const { return epoch_; }
  void clear();

 private:
  // Precedes each value in the arena, so that a probe finds code and text on one cache line.
  struct Header {
    Code code;
    uint32_t size;
  };
  struct Slot {
    uint32_t hash;
    uint32_t offset;  // 0 marks a free slot
  };

  [[nodiscard]] Header header_at(uint32_t offset) const {
    Header header{};
    std::memcpy(&header, arena_.data() + offset, sizeof header);
    return header;
  }
  [[nodiscard]] std::string_view value_at(uint32_t offset) const {
    return {arena_.data() + offset + sizeof(Header), header_at(offset).size};
  }

  [[nodiscard]] uint32_t hash(std::string_view value) const;
  Code find_or_add(std::string_view value, uint32_t hash);
  void reserve_text(size_t end);
  Code append(std::string_view value);
  void reserve_slots(size_t values);

  Buffer<char> arena_;
  size_t used_ = 0;
  Buffer<uint32_t> offsets_;
  Buffer<Slot> slots_;
  uint64_t seed_;
  uint64_t epoch_;
};

// Caches one result for each code of a dictionary.
template <typename T>
class Memo {
 public:
  // `unknown` marks a result that is not computed yet, so it must not be a valid result.
  explicit Memo(T unknown) : unknown_(unknown) {}

  // Call before get(), whenever the dictionary may have grown or been replaced.
  void follow(const Dictionary& dictionary) {
    if (epoch_ != dictionary.epoch()) results_.clear();
    epoch_ = dictionary.epoch();
    results_.resize(dictionary.size(), unknown_);
  }

  // Starts fetching the results for these codes, so that their cache misses overlap.
  void prefetch(std::span<const Code> codes) const {
    constexpr size_t kCached = size_t{32} << 10;
    if (bytes_of(results_) <= kCached) return;
    for (const Code code : codes) __builtin_prefetch(&results_[code], 0, 2);
  }

  T& operator[](Code code) { return results_[code]; }

  T get(Code code, auto compute) {
    if (results_[code] == unknown_) [[unlikely]] {
      results_[code] = compute();
    }
    return results_[code];
  }

 private:
  Buffer<T> results_;
  T unknown_;
  uint64_t epoch_ = 0;
};

constexpr Code kUnknownCode = ~Code{0};

}  // namespace logsmelt
