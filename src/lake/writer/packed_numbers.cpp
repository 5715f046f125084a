#include "lake/writer/packed_numbers.h"

#include <algorithm>
#include <bit>

#include "core/bytes.h"
#include "core/vectorized.h"

namespace logsmelt::lake {
namespace {

template <typename Number>
using BitsOf = std::conditional_t<sizeof(Number) == sizeof(uint32_t), uint32_t, uint64_t>;

// A NULL integer has only its highest bit set. Rotating makes that the lowest, so NULLs need no more room.
template <typename Number>
constexpr int kRotation = std::is_same_v<Number, int64_t> ? 1 : 0;

template <typename Number>
BitsOf<Number> encode(Number value, uint64_t first) {
  return std::rotl(static_cast<BitsOf<Number>>(std::bit_cast<BitsOf<Number>>(value) ^ first),
                   kRotation<Number>);
}

template <typename Number>
Number decode(uint64_t stored, uint64_t first) {
  using Bits = BitsOf<Number>;
  return std::bit_cast<Number>(
      static_cast<Bits>(std::rotr(static_cast<Bits>(stored), kRotation<Number>) ^ first));
}

// Calls `use` with a zero of the unsigned type that has `width` bytes.
void with_word(uint8_t width, auto use) {
  vectorized([&] {
    switch (width) {
      case 1:
        use(uint8_t{0});
        break;
      case 2:
        use(uint16_t{0});
        break;
      case 4:
        use(uint32_t{0});
        break;
      default:
        use(uint64_t{0});
    }
  });
}

}  // namespace

template <typename Number>
void PackedNumbers::append(std::span<const Number> values) {
  if (values.empty()) return;
  const auto first = std::bit_cast<BitsOf<Number>>(values.front());
  const auto bits = vectorized([&] {
    BitsOf<Number> all = 0;
    for (const Number value : values) all |= encode(value, first);
    return all;
  });
  const auto bytes = (static_cast<unsigned>(std::bit_width(bits)) + 7) / 8;
  const Block block{.first = first,
                    .offset = bytes_.size(),
                    .begin = static_cast<Row>(size()),
                    .end = static_cast<Row>(size() + values.size()),
                    .width = static_cast<uint8_t>(bytes == 0 ? 0 : std::bit_ceil(bytes))};
  blocks_.push_back(block);
  if (block.width == 0) return;
  bytes_.resize(block.offset + (values.size() * block.width));
  with_word(block.width, [values, first, out = &bytes_[block.offset]]<typename Word>(Word) {
    for (char* next = out; const Number value : values) {
      const auto word = static_cast<Word>(encode(value, first));
      std::memcpy(next, &word, sizeof word);
      next += sizeof word;
    }
  });
}

template <typename Number>
void PackedNumbers::unpack(std::span<const Row> rows, Number* out) const {
  for (auto next = blocks_.begin(); !rows.empty();) {
    if (rows.front() >= next->end) {
      next = std::ranges::upper_bound(next, blocks_.end(), rows.front(), {}, &Block::end);
    }
    const Block block = *next++;
    std::span some = rows.first(std::min<size_t>(rows.size(), block.end - rows.front()));
    const bool is_run = some.back() - some.front() + 1 == some.size();
    if (!is_run) some = {some.begin(), std::ranges::lower_bound(some, block.end)};
    if (block.width == 0) {
      std::fill_n(out, some.size(), decode<Number>(0, block.first));
    } else {
      with_word(block.width, [&]<typename Word>(Word) {
        const auto at = [bytes = &bytes_[block.offset], first = block.first](size_t index) {
          return decode<Number>(load<Word>(bytes + (index * sizeof(Word))), first);
        };
        if (is_run) {
          const size_t skipped = some.front() - block.begin;
          for (size_t i = 0; i < some.size(); ++i) out[i] = at(skipped + i);
        } else {
          for (size_t i = 0; i < some.size(); ++i) out[i] = at(some[i] - block.begin);
        }
      });
    }
    out += some.size();
    rows = rows.subspan(some.size());
  }
}

void PackedNumbers::clear() {
  blocks_.clear();
  bytes_.clear();
}

template void PackedNumbers::append(std::span<const Code>);
template void PackedNumbers::append(std::span<const int64_t>);
template void PackedNumbers::append(std::span<const double>);
template void PackedNumbers::unpack(std::span<const Row>, Code*) const;
template void PackedNumbers::unpack(std::span<const Row>, int64_t*) const;
template void PackedNumbers::unpack(std::span<const Row>, double*) const;

}  // namespace logsmelt::lake
