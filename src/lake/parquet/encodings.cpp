#include "lake/parquet/encodings.h"

#include <array>
#include <limits>

#include "core/vectorized.h"

namespace logsmelt::lake {
namespace {

constexpr unsigned kMaxPackedWidth = 56;  // with up to seven bits left over from before

void put_varint(uint64_t value, PageBytes& out) {
  for (; value >= 0x80; value >>= 7) out.put(static_cast<uint8_t>(value | 0x80));
  out.put(static_cast<uint8_t>(value));
}

void put_zigzag(int64_t value, PageBytes& out) {
  put_varint((static_cast<uint64_t>(value) << 1) ^ (value < 0 ? ~uint64_t{0} : 0), out);
}

// Each step depends on the previous one, so narrow values are combined first and written in one step.
template <unsigned kUnroll, typename T>
void pack_by(std::span<const T> values, unsigned width, uint8_t* out) {
  uint64_t word = 0;
  unsigned bits = 0;
  const auto step = [&](uint64_t value, unsigned size) {
    word |= value << bits;
    bits += size;
    std::memcpy(out, &word, sizeof word);
    out += bits / 8;
    word >>= bits & ~7U;
    bits &= 7;
  };
  size_t at = 0;
  for (; at + kUnroll <= values.size(); at += kUnroll) {
    uint64_t joined = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < kUnroll; ++i) joined |= uint64_t{values[at + i]} << (i * width);
    step(joined, kUnroll * width);
  }
  for (; at < values.size(); ++at) step(values[at], width);
}

template <typename Word, typename T>
void narrow(std::span<const T> values, uint8_t* out) {
  for (const T value : values) {
    const auto word = static_cast<Word>(value);
    std::memcpy(out, &word, sizeof word);
    out += sizeof word;
  }
}

template <typename T>
void pack(std::span<const T> values, unsigned width, PageBytes& page) {
  uint8_t* out = page.extend(((values.size() * width) + 7) / 8);
  if (width == 8 * sizeof(T)) {
    std::memcpy(out, values.data(), values.size_bytes());
  } else if (width == 8) {
    vectorized([&] { narrow<uint8_t>(values, out); });
  } else if (width == 16) {
    vectorized([&] { narrow<uint16_t>(values, out); });
  } else if (width * 4 <= kMaxPackedWidth) {
    pack_by<4>(values, width, out);
  } else if (width * 2 <= kMaxPackedWidth) {
    pack_by<2>(values, width, out);
  } else {
    pack_by<1>(values, width, out);
  }
}

constexpr size_t kGroup = 8;

// Only the last values of a page may fall short of a whole group.
void put_groups(std::span<const uint32_t> values, unsigned width, PageBytes& out) {
  constexpr size_t kMaxPackedValues = 63 * kGroup;  // the same limit as other writers use
  for (size_t first = 0; first < values.size(); first += kMaxPackedValues) {
    const auto some = values.subspan(first, std::min(kMaxPackedValues, values.size() - first));
    const size_t groups = (some.size() + kGroup - 1) / kGroup;
    put_varint((groups << 1) | 1, out);
    const size_t end = out.size() + (groups * width);
    pack(some, width, out);
    while (out.size() < end) out.put(uint8_t{0});
  }
}

}  // namespace

void put_packed(std::span<const uint32_t> values, unsigned width, PageBytes& out) {
  pack(values, width, out);
}

void put_run(uint32_t value, size_t count, unsigned width, PageBytes& out) {
  put_varint(count << 1, out);
  std::memcpy(out.extend((width + 7) / 8), &value, sizeof value);
}

// Runs are detected in steps of kRunStep values. Shorter runs are left to the compressor.
void put_hybrid(std::span<const uint32_t> values, unsigned width, PageBytes& out) {
  constexpr size_t kRunStep = 4 * kGroup;
  const auto is_all = [&](size_t at, uint32_t value) {
    if (at + kRunStep > values.size()) return false;
    uint32_t differs = 0;
    for (size_t i = 0; i < kRunStep; ++i) differs |= values[at + i] ^ value;
    return differs == 0;
  };
  size_t written = 0;
  for (size_t at = 0; at < values.size();) {
    const size_t begin = at;
    while (is_all(at, values[begin])) at += kRunStep;
    if (at == begin) {
      at += kRunStep;
      continue;
    }
    put_groups(values.subspan(written, begin - written), width, out);
    put_run(values[begin], at - begin, width, out);
    written = at;
  }
  put_groups(values.subspan(written), width, out);
}

// Differences wrap around, as the format specifies.
void put_deltas(std::span<const int64_t> values, PageBytes& out) {
  constexpr size_t kMiniblock = 32;
  constexpr size_t kMiniblocks = 4;
  std::array<uint64_t, kMiniblock * kMiniblocks> block{};
  for (const size_t number : {block.size(), kMiniblocks, values.size()}) put_varint(number, out);
  put_zigzag(values.front(), out);
  for (size_t first = 1; first < values.size(); first += block.size()) {
    const size_t count = std::min(block.size(), values.size() - first);
    int64_t minimum = std::numeric_limits<int64_t>::max();
    for (size_t i = 0; i < count; ++i) {
      block[i] = static_cast<uint64_t>(values[first + i]) - static_cast<uint64_t>(values[first + i - 1]);
      minimum = std::min(minimum, static_cast<int64_t>(block[i]));
    }
    std::ranges::fill(std::span(block).subspan(count), static_cast<uint64_t>(minimum));
    put_zigzag(minimum, out);

    std::array<uint8_t, kMiniblocks> widths{};
    for (size_t mini = 0; mini < kMiniblocks; ++mini) {
      uint64_t bits = 0;
      for (size_t i = 0; i < kMiniblock; ++i) {
        bits |= block[(mini * kMiniblock) + i] -= static_cast<uint64_t>(minimum);
      }
      widths[mini] = static_cast<uint8_t>(bits >> kMaxPackedWidth != 0 ? 64 : std::bit_width(bits));
    }
    out.put(widths);
    for (size_t mini = 0; mini < kMiniblocks; ++mini) {
      if (widths[mini] > 0) {
        pack<uint64_t>(std::span(block).subspan(mini * kMiniblock, kMiniblock), widths[mini], out);
      }
    }
  }
}

}  // namespace logsmelt::lake
