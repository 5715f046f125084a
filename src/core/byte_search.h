#pragma once

#include <emmintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "core/bytes.h"

namespace logsmelt {

// Comparing this vector with a character sets all the bits of each matching lane.
using SixteenBytes [[gnu::vector_size(16)]] = signed char;

// Whether `test(bytes, next_bytes)` is true in any lane. Use it as a cheap filter before a slower search. A
// short text is padded with NULs. The last byte of a long text appears only in `next_bytes`.
bool any_pair(std::string_view text, auto test) {
  constexpr size_t kStep = sizeof(SixteenBytes);
  const auto test_at = [&](const char* at) {
    return test(load<SixteenBytes>(at), load<SixteenBytes>(at + 1));
  };
  std::array<char, kStep + 1> padded{};
  if (text.size() < padded.size()) {
    std::ranges::copy(text, padded.begin());
    text = {padded.data(), padded.size()};
  }
  auto found = test_at(text.end() - padded.size());
  for (size_t at = 0; at + padded.size() < text.size(); at += kStep) found |= test_at(&text[at]);
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(found);
  return (halves[0] | halves[1]) != 0;
}

// Whether `test(bytes)` is true in `Length` lanes in a row. It must be false for NUL.
template <unsigned Length>
bool any_run(std::string_view text, auto test) {
  constexpr size_t kStep = sizeof(SixteenBytes);
  static_assert(Length > 8 && Length <= kStep);
  if (text.size() < Length) return false;
  std::array<char, kStep> padded{};
  if (text.size() < kStep) {
    std::ranges::copy(text, padded.begin());
    text = {padded.data(), padded.size()};
  }
  uint32_t recent = 0;  // a bit for each of the last 32 bytes
  uint32_t found = 0;
  for (size_t at = 0; at < text.size(); at += kStep) {
    const size_t from = std::min(at, text.size() - kStep);
    const auto bits = static_cast<uint32_t>(
        _mm_movemask_epi8(std::bit_cast<__m128i>(test(load<SixteenBytes>(&text[from])))));
    recent = (recent >> kStep) | (bits >> (at - from) << kStep);
    uint32_t runs = recent & (recent >> 1);
    runs &= runs >> 2;
    runs &= runs >> 4;
    found |= runs & (runs >> (Length - 8));
  }
  return found != 0;
}

}  // namespace logsmelt
