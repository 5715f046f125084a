#include "lake/parquet/decodings.h"

#include <algorithm>
#include <optional>

#include "core/bytes.h"
#include "core/vectorized.h"

namespace logsmelt::lake {
namespace {

std::optional<uint64_t> take_varint(std::string_view& bytes) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  return std::nullopt;
}

uint64_t from_zigzag(uint64_t value) {
  return (value >> 1) ^ -(value & 1);
}

// Calls `take(index, value)` for `count` values.
[[gnu::always_inline]] inline bool unpack(std::string_view bytes, unsigned width, size_t count, auto take) {
  if (width > 64 || count * width > bytes.size() * 8) return false;
  const uint64_t mask = width == 64 ? UINT64_MAX : (uint64_t{1} << width) - 1;
  size_t index = 0;
  if (width <= 56) {
    // Eight values fill whole bytes, so their places are the same in every round.
    for (size_t at = 0; index + 8 <= count && at + width + sizeof(uint64_t) <= bytes.size(); at += width) {
#pragma GCC unroll 8
      for (unsigned bit = 0, each = 0; each < 8; ++each, bit += width) {
        take(index++, (load<uint64_t>(bytes.data() + at + (bit / 8)) >> (bit % 8)) & mask);
      }
    }
  }
  for (; index < count; ++index) {
    Uint128 word = 0;
    bytes.copy(reinterpret_cast<char*>(&word), sizeof word, index * width / 8);
    take(index, static_cast<uint64_t>(word >> (index * width % 8)) & mask);
  }
  return true;
}

template <typename Word>
bool widen(std::string_view bytes, std::span<uint32_t> out) {
  if (out.size() > bytes.size() / sizeof(Word)) return false;
  for (size_t index = 0; index < out.size(); ++index) {
    out[index] = load<Word>(bytes.data() + (index * sizeof(Word)));
  }
  return true;
}

}  // namespace

bool get_packed(std::string_view bytes, unsigned width, std::span<uint32_t> out) {
  return vectorized([&] {
    if (width == 8) return widen<uint8_t>(bytes, out);
    if (width == 16) return widen<uint16_t>(bytes, out);
    return unpack(bytes, width, out.size(),
                  [out](size_t index, uint64_t value) { out[index] = static_cast<uint32_t>(value); });
  });
}

bool get_hybrid(std::string_view bytes, unsigned width, std::span<uint32_t> out) {
  if (width > 32) return false;
  while (!out.empty()) {
    const uint64_t header = take_varint(bytes).value_or(0);
    const bool is_packed = (header & 1) != 0;
    if (header < 2 || header > UINT32_MAX) return false;
    const auto some = out.first(std::min<uint64_t>(out.size(), (header >> 1) * (is_packed ? 8 : 1)));
    const size_t size = is_packed ? (header >> 1) * width : (width + 7) / 8;
    if (is_packed ? !get_packed(bytes, width, some) : size > bytes.size()) return false;
    if (!is_packed) {
      uint32_t value = 0;
      bytes.copy(reinterpret_cast<char*>(&value), size);
      std::ranges::fill(some, value);
    }
    bytes.remove_prefix(std::min(size, bytes.size()));
    out = out.subspan(some.size());
  }
  return true;
}

bool begins_with_run(std::string_view bytes, uint8_t value, size_t count) {
  const uint64_t header = take_varint(bytes).value_or(1);
  return (header & 1) == 0 && header >> 1 >= count && bytes.starts_with(static_cast<char>(value));
}

bool get_deltas(std::string_view bytes, std::span<int64_t> out) {
  if (out.empty()) return true;
  const uint64_t block = take_varint(bytes).value_or(0);
  const uint64_t miniblocks = take_varint(bytes).value_or(0);
  const auto count = take_varint(bytes);
  const auto first = take_varint(bytes);
  if (!first || count != out.size() || miniblocks == 0 || block < miniblocks || block > UINT32_MAX) {
    return false;
  }
  const size_t miniblock = block / miniblocks;
  uint64_t value = from_zigzag(*first);
  out.front() = static_cast<int64_t>(value);
  for (out = out.subspan(1); !out.empty();) {
    const auto zigzag = take_varint(bytes);
    if (!zigzag || bytes.size() < miniblocks) return false;
    const uint64_t minimum = from_zigzag(*zigzag);
    const std::string_view widths = bytes.substr(0, miniblocks);
    bytes.remove_prefix(miniblocks);
    for (size_t mini = 0; mini < miniblocks && !out.empty(); ++mini) {
      const auto width = static_cast<uint8_t>(widths[mini]);
      const auto some = out.first(std::min(out.size(), miniblock));
      const auto add = [&](size_t index, uint64_t delta) {
        some[index] = static_cast<int64_t>(value += minimum + delta);
      };
      if (!unpack(bytes, width, some.size(), add)) return false;
      bytes.remove_prefix(std::min(bytes.size(), miniblock * width / 8));
      out = out.subspan(some.size());
    }
  }
  return true;
}

bool get_texts(std::string_view bytes, std::span<std::string_view> out) {
  for (std::string_view& text : out) {
    if (bytes.size() < sizeof(uint32_t)) return false;
    const auto size = load<uint32_t>(bytes.data());
    bytes.remove_prefix(sizeof size);
    if (size > bytes.size()) return false;
    text = {bytes.data(), size};
    bytes.remove_prefix(size);
  }
  return true;
}

}  // namespace logsmelt::lake
