#pragma once

#include <span>
#include <vector>

#include "core/batch.h"

namespace logsmelt::lake {

// A column of codes, integers or reals, in which each batch takes only as many bytes for a value as it needs.
// Most columns need one or two, so a row group can have twice as many rows in the same memory.
class PackedNumbers {
 public:
  template <typename Number>
  void append(std::span<const Number> values);
  // Copies these rows, which must be in ascending order. `Number` must be the type that was appended.
  template <typename Number>
  void unpack(std::span<const Row> rows, Number* out) const;
  void clear();

  [[nodiscard]] size_t size() const { return blocks_.empty() ? 0 : blocks_.back().end; }
  [[nodiscard]] size_t memory() const { return bytes_.size() + (blocks_.size() * sizeof(Block)); }

 private:
  // Its values are stored as the bits in which they differ from its first.
  struct Block {
    uint64_t first;
    size_t offset;  // in `bytes_`
    Row begin;
    Row end;
    uint8_t width;  // in bytes
  };

  std::vector<Block> blocks_;
  Buffer<char> bytes_;
};

}  // namespace logsmelt::lake
