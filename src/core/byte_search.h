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

// A bit for each lane that matches.
inline uint32_t lanes_in(SixteenBytes matches) {
  return static_cast<uint32_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(matches)));
}

// Like text.find(word), which is slow where the first letter of the word is common. The word must not be
// empty.
[[gnu::always_inline]] inline size_t find_word(std::string_view text, std::string_view word) {
  constexpr size_t kStep = sizeof(SixteenBytes);
  if (text.size() < word.size() - 1 + kStep) return text.find(word);
  const size_t last = text.size() - (word.size() - 1) - kStep;
  for (size_t at = 0;; at = std::min(at + kStep, last)) {
    uint32_t starts = lanes_in((load<SixteenBytes>(&text[at]) == word.front()) &
                               (load<SixteenBytes>(&text[at + word.size() - 1]) == word.back()));
    for (; starts != 0; starts &= starts - 1) {
      const size_t start = at + static_cast<size_t>(std::countr_zero(starts));
      if (same_bytes({&text[start], word.size()}, word)) return start;
    }
    if (at == last) return std::string_view::npos;
  }
}

[[gnu::always_inline]] inline bool has_word(std::string_view text, std::string_view word) {
  return find_word(text, word) != std::string_view::npos;
}

// Whether `test(bytes, next_bytes)` is true in any lane. Use it as a cheap filter before a slower search. A
// short text is padded with NULs. The last byte of a long text appears only in `next_bytes`.
bool any_pair(std::string_view text, auto test) {
  constexpr size_t kStep = sizeof(SixteenBytes);
  const auto test_at = [&](const char* at) {
    return test(load<SixteenBytes>(at), load<SixteenBytes>(at + 1));
  };
  if (text.size() <= kStep) {
    std::array<char, kStep + 1> padded{};
    std::ranges::copy(text, padded.begin());
    return lanes_in(test_at(padded.data())) != 0;
  }
  uint32_t found = lanes_in(test_at(text.end() - kStep - 1));
  for (size_t at = 0; at + kStep + 1 < text.size(); at += kStep) found |= lanes_in(test_at(&text[at]));
  return found != 0;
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
    const uint32_t bits = lanes_in(test(load<SixteenBytes>(&text[from])));
    recent = (recent >> kStep) | (bits >> (at - from) << kStep);
    uint32_t runs = recent & (recent >> 1);
    runs &= runs >> 2;
    runs &= runs >> 4;
    found |= runs & (runs >> (Length - 8));
  }
  return found != 0;
}

}  // namespace logsmelt
