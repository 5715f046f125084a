// ASCII helpers for the classifier. Agents are arbitrary bytes, so <cctype> and its locale are avoided.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "core/byte_search.h"
#include "core/text.h"

namespace logsmelt::engine::steps::agents {

// The bytes [begin, end) of an agent.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool empty() const { return begin == end; }
  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] std::string_view of(std::string_view text) const { return text.substr(begin, size()); }
};

constexpr bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}
constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

// Returns the byte at `at`, or NUL outside the text. `0 - 1` wraps around, so it is also outside.
constexpr char peek(std::string_view text, std::size_t at) {
  return at < text.size() ? text[at] : '\0';
}

constexpr std::string_view trim(std::string_view text, std::string_view characters = " ") {
  while (!text.empty() && is_one_of(text.front(), characters)) text.remove_prefix(1);
  while (!text.empty() && is_one_of(text.back(), characters)) text.remove_suffix(1);
  return text;
}

// Returns the text before the next separator, and removes it and the separator from `rest`.
constexpr std::string_view take_until(std::string_view& rest, char separator) {
  const std::string_view head = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(head.size() + 1, rest.size()));
  return head;
}

// Whether `word` is one of `words`, which has a space before and after each.
inline bool is_among(std::string_view word, std::string_view words) {
  if (word.empty()) return false;
  for (size_t at = 0; (at = find_word(words, word)) != std::string_view::npos; words.remove_prefix(at + 1)) {
    if (peek(words, at - 1) == ' ' && peek(words, at + word.size()) == ' ') return true;
  }
  return false;
}

// "en", "zh-CN", "pt_br".
constexpr bool is_locale(std::string_view word) {
  const bool language = is_lower(peek(word, 0)) && is_lower(peek(word, 1));
  return language && (word.size() == 2 || (word.size() == 5 && (word[2] == '-' || word[2] == '_')));
}

constexpr bool is_word_edge(std::string_view text, std::size_t at) {
  const char before = peek(text, at - 1);
  const char after = peek(text, at);
  if (!is_letter(before) || !is_letter(after)) return true;
  return is_upper(after) && (is_lower(before) || is_lower(peek(text, at + 1)));  // "myBot", "SEOTool"
}

// Lower-case text that matches anywhere and in any case. A leading ^ anchors it to the start of a word, and a
// trailing $ to its end. "LinkCheck" counts as two words.
struct Keyword {
  std::string_view text;
  bool starts_word;
  bool ends_word;

  static constexpr Keyword parse(std::string_view written) {
    Keyword keyword{
        .text = written, .starts_word = written.starts_with('^'), .ends_word = written.ends_with('$')};
    if (keyword.starts_word) keyword.text.remove_prefix(1);
    if (keyword.ends_word) keyword.text.remove_suffix(1);
    return keyword;
  }

  // Whether the anchors hold, for the text found at `at`.
  [[nodiscard]] constexpr bool fits(std::string_view agent, std::size_t at) const {
    return (!starts_word || is_word_edge(agent, at)) && (!ends_word || is_word_edge(agent, at + text.size()));
  }
};

// Overwrites part of the text with separators, so that rules ignore it and offsets stay valid.
inline void blank(std::string& text, Span span) {
  text.replace(span.begin, span.size(), span.size(), ';');
}

}  // namespace logsmelt::engine::steps::agents
