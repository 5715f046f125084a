#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <pugixml.hpp>

#include "core/error.h"
#include "core/text.h"
#include "engine/steps/extract/document.h"

namespace logsmelt::engine::steps {
namespace {

bool is_plain_name(std::string_view name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](char c) { return is_alphanumeric(c) || c == '_' || c == '-'; });
}

// The names in a path such as //order/item, from the last to the first. Empty for any other kind of path.
std::vector<std::string> plain_steps(std::string_view path) {
  std::vector<std::string> names;
  if (!path.starts_with("//")) return names;
  for (const std::string_view name : split(path.substr(2), '/')) {
    if (!is_plain_name(name)) return {};
    names.emplace(names.begin(), name);
  }
  return names;
}

struct XPath final : Selector {
  explicit XPath(const std::string& path) : text(trim(path)), query(path.c_str()), steps(plain_steps(text)) {}

  [[nodiscard]] std::string last_name() const override {
    std::string_view name = text;
    if (name.ends_with("/text()")) name.remove_suffix(7);
    name = without_prefix(name.substr(name.rfind('/') + 1), "@");
    return std::string(is_plain_name(name) && !text.contains('|') ? name : "");
  }
  [[nodiscard]] bool has_positions() const override {
    return query.return_type() == pugi::xpath_type_node_set;
  }

  std::string text;
  pugi::xpath_query query;
  std::vector<std::string> steps;
};

bool is_text(pugi::xml_node node) {
  return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata;
}

// pugixml expands only the five predefined XML entities and reads no files. It parses in place, so the
// address of a value gives its position in the text.
class Xml final : public Document {
 public:
  ParseResult parse(std::string_view text, size_t max_depth) override {
    text_ = text;
    last_ = nullptr;
    // An entity definition, or text after a NUL, could hold a secret that no path can select.
    if (text.contains('\0') || text.contains("<!ENTITY")) return ParseResult::malformed;
    buffer_.assign(text);
    if (!document_.load_buffer_inplace(buffer_.data(), buffer_.size() + 1,
                                       pugi::parse_default | pugi::parse_fragment, pugi::encoding_utf8)) {
      return ParseResult::malformed;
    }
    const pugi::xml_node root = document_.first_child();
    if (root.type() != pugi::node_element || root != document_.last_child()) return ParseResult::malformed;
    elements_.clear();
    return list_elements(document_, kNoParent, max_depth) ? ParseResult::ok : ParseResult::too_deep;
  }

  // Selecting an element gives its own text, with whitespace trimmed.
  void select(const Selector& selector, std::vector<Value>& values) override {
    const pugi::xpath_query& query = static_cast<const XPath&>(selector).query;
    joined_.clear();
    if (static_cast<const XPath&>(selector).steps.empty() && !selector.has_positions()) {
      values.push_back({.text = joined_.emplace_back(query.evaluate_string(document_))});
      return;
    }
    for (const pugi::xpath_node& item : find(selector)) {
      values.push_back(
          {.text = trim(item.attribute().empty() ? text_of(item.node()) : item.attribute().value())});
    }
  }

  void locate(const Selector& selector, std::vector<Value>& values) override {
    for (const pugi::xpath_node& item : find(selector)) {
      if (item.attribute().empty()) {
        locate_under(item.node(), values);
      } else {
        const char* value = item.attribute().value();
        if (*value != '\0') add(value, text_.substr(offset_of(value) - 1, 1), values);
      }
    }
  }

 private:
  static constexpr size_t kNoParent = SIZE_MAX;

  struct Element {
    std::string_view name;
    size_t parent;
    pugi::xml_node node;
  };

  // Returns false if they are nested more than `levels` deep.
  bool list_elements(pugi::xml_node node, size_t index, size_t levels) {
    for (pugi::xml_node child = node.first_child(); !child.empty(); child = child.next_sibling()) {
      if (child.type() != pugi::node_element) continue;
      elements_.push_back({.name = child.name(), .parent = index, .node = child});
      if (levels == 0 || !list_elements(child, elements_.size() - 1, levels - 1)) return false;
    }
    return true;
  }

  // XPath gives the same, but walks the tree for each step and allocates its results.
  void find_by_names(std::span<const std::string> steps) {
    for (size_t last = 0; last < elements_.size(); ++last) {
      size_t matched = 0;
      for (size_t at = last;
           matched < steps.size() && at != kNoParent && elements_[at].name == steps[matched];) {
        at = elements_[at].parent;
        ++matched;
      }
      if (matched == steps.size()) found_.emplace_back(elements_[last].node);
    }
  }

  // Caches the last result, because several columns often use the same path and are extracted one after
  // another.
  const std::vector<pugi::xpath_node>& find(const Selector& selector) {
    const auto& path = static_cast<const XPath&>(selector);
    if (last_ != nullptr && last_->text == path.text) return found_;
    last_ = &path;
    found_.clear();
    if (path.steps.empty()) {
      pugi::xpath_node_set nodes = path.query.evaluate_node_set(document_);
      nodes.sort();
      found_.assign(nodes.begin(), nodes.end());
    } else {
      find_by_names(path.steps);
    }
    return found_;
  }

  [[nodiscard]] size_t offset_of(const char* value) const {
    return static_cast<size_t>(value - buffer_.data());
  }

  std::string_view text_of(pugi::xml_node node) {
    if (is_text(node)) return node.value();
    if (node.first_child() == node.last_child()) return node.child_value();
    std::string& text = joined_.emplace_back();
    for (const pugi::xml_node child : node) text += child.value();
    return text;
  }

  void add(const char* value, std::string_view closer, std::vector<Value>& values) const {
    if (*value == '\0') return;
    const size_t begin = offset_of(value);
    const std::string_view raw = trim(text_.substr(begin, text_.find(closer, begin) - begin));
    const auto first = static_cast<size_t>(raw.data() - text_.data());
    values.push_back({.text = trim(value), .begin = first, .end = first + raw.size()});
  }

  void locate_under(pugi::xml_node node, std::vector<Value>& values) const {
    if (is_text(node)) add(node.value(), node.type() == pugi::node_cdata ? "]]>" : "<", values);
    for (const pugi::xml_node child : node) locate_under(child, values);
  }

  std::string_view text_;
  std::string buffer_;
  pugi::xml_document document_;
  const XPath* last_ = nullptr;
  std::vector<Element> elements_;  // in document order
  std::vector<pugi::xpath_node> found_;
  std::deque<std::string> joined_;
};

}  // namespace

std::unique_ptr<Selector> compile_xpath(const std::string& path) {
  try {
    return std::make_unique<XPath>(path);
  } catch (const pugi::xpath_exception& error) {
    throw usage_error(
        fmt::format("bad XPath at character {}: {}", error.result().offset + 1, lower_case(error.what())))
        .hint("the syntax is that of XPath 1.0, as in /order/items/item/@sku");
  }
}

std::unique_ptr<Document> make_xml_document() {
  return std::make_unique<Xml>();
}

}  // namespace logsmelt::engine::steps
