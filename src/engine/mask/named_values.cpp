#include "engine/mask/named_values.h"

#include <algorithm>

#include "core/byte_search.h"
#include "core/text.h"

namespace logsmelt::engine::mask {
namespace {

constexpr size_t npos = std::string_view::npos;

class Finder : public ValueScanner {
 public:
  using ValueScanner::ValueScanner;

  void run() {
    for (size_t at = 0; at < text_.size(); ++at) {
      if (is_alphanumeric(text_[at])) continue;
      const size_t found = findings_.size();
      switch (text_[at]) {
        case '=':
          try_pair(at);
          break;
        case ':':
          try_member(at);
          break;
        case '<':
          try_element(at);
          break;
        case ' ':
          try_credentials(at);
          break;
        case '"':
          last_quote_ = at;
          break;
        default:
          break;
      }
      if (findings_.size() > found) at = findings_.back().end - 1;
    }
  }

 private:
  // name=value
  void try_pair(size_t equals) {
    const std::string_view name = name_before(equals);
    if (name == "name") try_form_part(equals);
    const NameKind kind = names_.kind_of(name);
    // `name => value` is a label.
    if (kind == NameKind::other ||
        (peek(equals + 1) == '>' && (peek(equals + 2) == ' ' || string_at(equals + 2)))) {
      return;
    }
    const size_t start = equals - name.size();
    const bool in_url = start == 0 || text_[start - 1] == '&' || text_[start - 1] == '?';
    // In a URL, an encoded quote is part of the value. So is a literal quote that is never closed.
    const auto string = string_at(equals + 1);
    if (string && !in_url && decoded_.depth(string->first - 1) == decoded_.depth(equals) &&
        string->second < text_.size()) {
      add(kind, string->first, string->second);
    } else {
      const size_t end = end_of_value(equals, in_url, kind);
      if (kind != NameKind::password || !is_width(name, end)) add(kind, equals + 1, end);
    }
  }

  // Trackers abbreviate the width and height of a page, as in pw=1360&ph=768.
  [[nodiscard]] bool is_width(std::string_view name, size_t end) const {
    const std::string_view rest = text_.substr(end);
    return (name == "pw" && rest.starts_with("&ph=")) || (name == "psw" && rest.starts_with("&psh="));
  }

  // A value that is judged by its shape is one word, or one number in groups.
  [[nodiscard]] bool ends_shape(size_t equals, size_t at, NameKind kind) const {
    constexpr size_t kLongest = 128;
    const char c = text_[at];
    if (kind == NameKind::phone || kind == NameKind::card) return !std::string_view(" -+.()").contains(c);
    return std::string_view(" ,;)]}'\"?#<\\").contains(c) ||
           (c == '=' && at - equals > kLongest && is_alphanumeric(peek(at + 1)));
  }

  [[nodiscard]] size_t end_of_value(size_t equals, bool in_url, NameKind kind) const {
    for (size_t at = equals + 1; at < text_.size(); ++at) {
      const char c = text_[at];
      if (is_alphanumeric(c) || decoded_.depth(at) > decoded_.depth(equals)) continue;
      if (kind < NameKind::credential && ends_shape(equals, at, kind)) return at;
      if (c == '&' || c == '\n' || c == '\r' || c == '\t') return at;
      if (c == ' ' && (!in_url || text_.substr(at).starts_with(" HTTP/"))) return at;
      if (c == ';' && (!in_url || at + 1 == text_.size() || peek(at + 1) == ' ' || begins_pair(at + 1))) {
        return at;
      }
      if (c == '<' && peek(at + 1) == '/') return at;
      // A quote ends the value only if it closes the string that contains the pair.
      if (c == '"' && last_quote_ != npos && decoded_.escaped(at) == decoded_.escaped(last_quote_)) {
        return at - backslashes_before(at);
      }
    }
    return text_.size();
  }

  // "name": value
  void try_member(size_t colon) {
    size_t quote = colon;
    while (quote > 0 && is_space(text_[quote - 1])) --quote;
    if (quote == 0 || (text_[quote - 1] != '"' && text_[quote - 1] != '\'')) return;
    const std::string_view name = name_before(quote - 1 - backslashes_before(quote - 1));
    const NameKind kind = names_.kind_of(name);
    if (kind == NameKind::other) return;
    const size_t begin = skip_blanks(colon + 1);
    if (const auto string = string_at(begin)) {
      add(kind, string->first, string->second);
    } else if (peek(begin) == '[' || peek(begin) == '{') {
      if (kind >= NameKind::credential) add_nested(begin);
    } else if (kind != NameKind::code && (is_digit(peek(begin)) || peek(begin) == '-')) {
      add(kind, begin, end_of_number(begin));
    }
  }

  [[nodiscard]] size_t end_of_number(size_t at) const {
    while (is_alphanumeric(peek(at)) || peek(at) == '.' || peek(at) == '-') ++at;
    return at;
  }

  // Every value in the array or object is secret. The keys and the structure are kept.
  void add_nested(size_t at) {
    const NameKind kind = NameKind::listed;
    int depth = 0;
    while (at < text_.size()) {
      const char c = text_[at];
      if (const auto string = string_at(at)) {
        const size_t after = string->second + (string->first - at);
        if (peek(skip_blanks(after)) != ':') add(kind, string->first, string->second);
        at = after;
      } else if (is_digit(c) || c == '-') {
        add(kind, at, end_of_number(at));
        at = end_of_number(at);
      } else {
        if (c == '[' || c == '{') ++depth;
        if ((c == ']' || c == '}') && --depth == 0) return;
        at = c == '\\' ? text_.find_first_not_of('\\', at) : at + 1;
      }
    }
  }

  // <name attribute="x">value</name>
  void try_element(size_t open) {
    size_t end = open + 1;
    while (is_name_character(peek(end)) || peek(end) == ':') ++end;
    const NameKind kind = names_.kind_of(text_.substr(open + 1, end - open - 1));
    if (kind == NameKind::other) return;
    const size_t close = text_.find_first_of("<>", end);
    if (close == npos || text_[close] != '>' || text_[close - 1] == '/') return;
    constexpr std::string_view kData = "<![CDATA[";
    if (kind < NameKind::credential) {
      const size_t begin = close + 1 + (text_.substr(close + 1).starts_with(kData) ? kData.size() : 0);
      add(kind, begin, text_.find_first_of("<]", begin));
    } else if (text_.substr(close + 1).starts_with(kData)) {
      add(kind, close + 1 + kData.size(), text_.find("]]>", close));
    } else {
      add(kind, close + 1, text_.find("</" + std::string(text_.substr(open + 1, end - open - 1)), close));
    }
  }

  // Content-Disposition: form-data; name="password", a blank line, the value
  void try_form_part(size_t equals) {
    if (!text_.substr(0, equals).ends_with("form-data; name")) return;
    const auto name = string_at(equals + 1);
    if (!name) return;
    const NameKind kind = names_.kind_of(text_.substr(name->first, name->second - name->first));
    if (kind == NameKind::other) return;
    // In a rejected line, the line breaks may still be escaped.
    for (const std::string_view line_break : {"\r\n", "\n", "\\r\\n"}) {
      const size_t blank = text_.substr(name->second, 256).find(std::string(line_break).append(line_break));
      if (blank == npos) continue;
      const size_t begin = name->second + blank + (2 * line_break.size());
      add(kind, begin,
          text_.find(std::string(line_break) + (kind < NameKind::credential ? "" : "--"), begin));
      return;
    }
  }

  void try_credentials(size_t space) {
    const std::string_view before = text_.substr(0, space);
    const bool bearer = before.ends_with("Bearer") || before.ends_with("bearer");
    if (!bearer && !before.ends_with("Basic")) return;
    size_t end = space + 1;
    while (is_alphanumeric(peek(end)) || std::string_view("-._~+/=").contains(peek(end))) ++end;
    // Credentials are long and are not plain words, so "Visual Basic programming" is left alone.
    const std::string_view value = text_.substr(space + 1, end - space - 1);
    if (value.size() < 8 ||
        std::ranges::none_of(value.substr(1), [](char c) { return is_digit(c) || c != to_lower(c); })) {
      return;
    }
    if (bearer || (value.size() % 4 == 0 && value.find_first_of("-._~") == npos)) {
      add(NameKind::listed, space + 1, end);
    }
  }

  size_t last_quote_ = npos;
};

}  // namespace

void find_named_values(const DecodedText& decoded, const SecretNames& names, PathKind path,
                       Findings& findings) {
  Finder(decoded, names, path, findings).run();
}

bool may_hold_credentials(std::string_view decoded) {
  return has_word(decoded, "earer ") || has_word(decoded, "Basic ");
}

bool may_hold_named_value(std::string_view decoded) {
  // Every notation has one of these characters before a value. Most paths and user agents have none.
  const auto is_sign = [](SixteenBytes c, SixteenBytes /*next*/) {
    return (c == '=') | (c == '<') | (c == '"') | (c == '\'');
  };
  return any_pair(decoded, is_sign) || may_hold_credentials(decoded);
}

}  // namespace logsmelt::engine::mask
