#include <algorithm>

#include "core/byte_search.h"
#include "core/error.h"
#include "core/text.h"
#include "engine/steps/extract/document.h"

namespace logsmelt::engine::steps {
namespace {

// The byte that %NN at `at` stands for, or -1.
inline int escape_at(std::string_view text, size_t at) {
  if (text[at] != '%' || at + 2 >= text.size()) return -1;
  const int high = hex_value(text[at + 1]);
  const int low = hex_value(text[at + 2]);
  return (high | low) < 0 ? -1 : (high * 16) + low;
}

struct Key final : Selector {
  explicit Key(std::string_view key) : name(key) {}
  [[nodiscard]] std::string last_name() const override { return name; }

  std::string name;
};

// name=value pairs, separated by & or ;. Any text is valid.
class Pairs final : public Document {
 public:
  explicit Pairs(Notation notation) : notation_(notation) {}

  ParseResult parse(std::string_view text, size_t /*max_depth*/) override {
    text_ = text;
    pairs_.clear();
    if (notation_ == Notation::url) {
      text = text.substr(0, text.find('#'));
      text.remove_prefix(std::min(text.find('?'), text.size() - 1) + 1);
    }
    while (!text.empty()) {
      const std::string_view pair = text.substr(0, text.find(notation_ == Notation::cookie ? ';' : '&'));
      text.remove_prefix(std::min(text.size(), pair.size() + 1));
      const size_t equals = pair.find('=');
      if (equals == std::string_view::npos) continue;
      pairs_.push_back({.name = decode(trim(pair.substr(0, equals))), .raw = pair.substr(equals + 1)});
    }
    return ParseResult::ok;
  }

  void select(const Selector& selector, std::vector<Value>& values) override {
    for (const auto& [name, whole] : pairs_) {
      if (name != static_cast<const Key&>(selector).name) continue;
      std::string_view raw = notation_ == Notation::cookie ? trim(whole) : whole;
      if (notation_ == Notation::cookie && raw.size() >= 2 && raw.starts_with('"') && raw.ends_with('"')) {
        raw = raw.substr(1, raw.size() - 2);
      }
      const auto begin = static_cast<size_t>(raw.data() - text_.data());
      values.push_back({.text = decode(raw), .begin = begin, .end = begin + raw.size()});
    }
  }

 private:
  struct Pair {
    std::string_view name;
    std::string_view raw;
  };

  // Decoding never makes text longer, so each part is decoded at its own offset. Cookies have no standard
  // encoding.
  std::string_view decode(std::string_view raw) {
    const auto is_encoded = [](SixteenBytes c, SixteenBytes next) {
      return (c == '%') | (c == '+') | (next == '+');
    };
    if (notation_ == Notation::cookie || !any_pair(raw, is_encoded)) return raw;
    if (decoded_.size() < text_.size()) decoded_.resize(text_.size());
    char* const start = decoded_.data() + (raw.data() - text_.data());
    char* out = start;
    for (size_t at = 0; at < raw.size(); ++at) {
      const int byte = escape_at(raw, at);
      const char plain = raw[at] == '+' ? ' ' : raw[at];
      *out++ = byte < 0 ? plain : static_cast<char>(byte);
      if (byte >= 0) at += 2;
    }
    return {start, out};
  }

  Notation notation_;
  std::string_view text_;
  std::vector<Pair> pairs_;
  std::string decoded_;
};

}  // namespace

size_t FormCursor::origin(size_t decoded) {
  if (decoded < decoded_) at_ = decoded_ = 0;
  for (; decoded_ < decoded; ++decoded_) at_ += escape_at(raw_, at_) < 0 ? 1U : 3U;
  return at_;
}

std::unique_ptr<Selector> compile_key(std::string_view key) {
  if (trim(key).empty()) throw usage_error("the key is empty");
  return std::make_unique<Key>(trim(key));
}

std::unique_ptr<Document> make_pairs_document(Notation notation) {
  return std::make_unique<Pairs>(notation);
}

}  // namespace logsmelt::engine::steps
