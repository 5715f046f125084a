#include "engine/steps/extract/step.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/text.h"
#include "core/unicode.h"
#include "engine/steps/extract/plan.h"

namespace logsmelt::engine::steps {
namespace {

using Target = Extraction::Target;
using Action = Extraction::Action;

// The name under which the ledger counts this failure.
std::string failure_name(ParseResult parsed, Notation notation) {
  static const std::vector<std::string> kNames = notation_names();
  const std::string& name = kNames[std::to_underlying(notation)];
  if (parsed == ParseResult::malformed) return "bad_" + name;
  return name + (parsed == ParseResult::too_deep ? "_too_deep" : "_too_large");
}

std::string_view part_of(std::string_view text, const Target& target) {
  if (target.separator.empty() || !text.contains(target.separator)) return text;
  const std::vector<std::string_view> parts = split(text, target.separator[0]);
  return target.part < parts.size() ? trim(parts[target.part]) : text.substr(text.size());
}

template <typename Number>
void read_number(std::string_view text, Number& out) {
  text = without_prefix(trim(text), "+");
  Number number{};
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc{} && rest == text.end() && std::isfinite(number)) out = number;
}

class ExtractState final : public StepState {
 public:
  ExtractState(const Extraction& plan, const Schema& requests) : plan_(plan), deferred_(plan.targets.size()) {
    for (const Target& target : plan.targets) columns_.push_back(requests.index_of(target.column));
    for (const Extraction::Group& group : plan.groups) {
      groups_.push_back({.matcher = RuleList::Matcher(group.rules, requests)});
      for (const Action& action : group.actions) {
        groups_.back().sources.push_back(requests.index_of(action.source));
        sources_.push_back(groups_.back().sources.back());
      }
    }
  }

  void run(StepContext& context) override {
    Batch& batch = context.requests();
    for (Deferred& deferred : deferred_) {
      deferred.rows.clear();
      deferred.texts.clear();
    }
    for (GroupState& group : groups_) group.matched = group.matcher.match(batch);
    for (Row row = 0; row < batch.rows(); ++row) {
      for (size_t group = 0; group < groups_.size(); ++group) {
        const RuleList::Index rule = groups_[group].matched[row];
        const std::vector<Action>& actions = plan_.groups[group].actions;
        if (rule < actions.size()) apply(actions[rule], groups_[group].sources[rule], row, context);
      }
    }
    for (size_t target = 0; target < columns_.size(); ++target) add_deferred(target, batch[columns_[target]]);
    // A row that added no items to a list has the same end offset as the previous row.
    for (const size_t column : columns_) {
      uint32_t last = 0;
      for (uint32_t& end : batch[column].ends) last = end = std::max(end, last);
    }
  }

 private:
  struct GroupState {
    RuleList::Matcher matcher;
    std::vector<size_t> sources{};  // by rule
    std::span<const RuleList::Index> matched{};
  };

  // A lookup in a large dictionary misses the CPU's cache. So a batch's values wait here, and are looked up
  // together.
  struct Deferred {
    bool is_used = false;
    Buffer<Row> rows;
    Dictionary texts{false};
  };

  Document& document_for(Notation notation) { return *documents_[std::to_underlying(notation)]; }

  void apply(const Action& action, size_t source, Row row, StepContext& context) {
    Batch& batch = context.requests();
    const std::string_view whole = batch[source].text(row);
    if (whole.empty()) return;
    Document& document = document_for(action.notation);
    Value text{.text = whole, .begin = 0, .end = whole.size()};
    ParseResult parsed = whole.size() > plan_.max_size ? ParseResult::too_large : ParseResult::ok;
    if (parsed == ParseResult::ok && action.form_field) parsed = find_field(action, text);
    if (parsed == ParseResult::ok) parsed = document.parse(text.text, plan_.max_depth);
    const SecretSpan span{.record = batch.records()[row], .column = source};
    if (parsed != ParseResult::ok) {
      ++context.ledger.noted[failure_name(parsed, action.notation)];
      if (action.has_secrets) context.secrets.emplace_back(span).position_unknown = true;
      return;
    }
    FormCursor cursor(whole.substr(text.begin, text.end - text.begin));
    for (const auto& [target, selector] : action.selections) {
      values_.clear();
      document.select(*selector, values_);
      store(target, batch[columns_[target]], row);
      if (!plan_.targets[target].is_secret) continue;
      values_.clear();
      document.locate(*selector, values_);
      for (const Value& value : values_) {
        SecretSpan secret = narrowed(value, text.text, plan_.targets[target], span);
        if (action.form_field) {
          secret.begin = text.begin + cursor.origin(secret.begin);
          secret.end = text.begin + cursor.origin(secret.end);
        }
        if (!secret.value.empty()) context.secrets.push_back(std::move(secret));
      }
    }
  }

  // A repeated field counts as malformed if there are secrets, because those in the second value would be
  // missed.
  ParseResult find_field(const Action& action, Value& text) {
    Document& form = document_for(Notation::form);
    form.parse(text.text, plan_.max_depth);
    values_.clear();
    form.select(*action.form_field, values_);
    if (values_.empty() || (values_.size() > 1 && action.has_secrets)) return ParseResult::malformed;
    text = values_.front();
    return ParseResult::ok;
  }

  // Narrows the secret to the wanted part of the value. If escapes hide where that part is, the whole value
  // is masked.
  static SecretSpan narrowed(const Value& value, std::string_view text, const Target& target,
                             SecretSpan secret) {
    std::string_view raw = text.substr(value.begin, value.end - value.begin);
    if (!target.separator.empty() &&
        std::ranges::count(raw, target.separator[0]) == std::ranges::count(value.text, target.separator[0])) {
      raw = part_of(raw, target);
    }
    append_as_utf8(part_of(value.text, target), secret.value);
    secret.begin = static_cast<size_t>(raw.data() - text.data());
    secret.end = secret.begin + raw.size();
    return secret;
  }

  static std::string_view wanted(const Value& value, const Target& target) {
    const std::string_view text = part_of(value.text, target);
    if (target.values.empty()) return text;
    const auto known = target.values.find(text);
    return known == target.values.end() ? std::string_view() : known->second;
  }

  static Code add(std::string_view bytes, Dictionary& dictionary) {
    if (is_utf8(bytes)) return dictionary.add(bytes);
    std::string text;
    append_as_utf8(bytes, text);
    return dictionary.add(text);
  }

  void add_deferred(size_t target, Column& column) {
    constexpr size_t kCachedValues = 2048;
    Deferred& deferred = deferred_[target];
    if (!deferred.rows.empty()) {
      texts_.resize(deferred.rows.size());
      codes_.resize(deferred.rows.size());
      for (Code index = 0; index < texts_.size(); ++index) texts_[index] = deferred.texts[index + 1];
      column.dictionary->add_all(texts_, codes_);
      for (size_t index = 0; index < codes_.size(); ++index) {
        column.codes[deferred.rows[index]] = codes_[index];
      }
    }
    deferred.is_used = column.type == Type::text && column.dictionary->size() > kCachedValues &&
                       !std::ranges::contains(sources_, columns_[target]);
  }

  // A list column gets every value. Any other column gets the first.
  void store(size_t index, Column& column, Row row) {
    const Target& target = plan_.targets[index];
    if (values_.empty()) return;
    if (column.type == Type::text_list) {
      for (const Value& value : values_) {
        column.codes.push_back(add(wanted(value, target), *column.dictionary));
      }
      column.ends[row] = static_cast<uint32_t>(column.codes.size());
      return;
    }
    const std::string_view text = wanted(values_.front(), target);
    if (text.empty()) return;
    if (column.type == Type::text) {
      Deferred& deferred = deferred_[index];
      if (deferred.is_used) deferred.rows.push_back(row);
      const Code code = add(text, deferred.is_used ? deferred.texts : *column.dictionary);
      if (!deferred.is_used) column.codes[row] = code;
    }
    if (column.type == Type::int64) read_number(text, column.integers[row]);
    if (column.type == Type::real) read_number(text, column.reals[row]);
  }

  const Extraction& plan_;
  std::vector<size_t> columns_;     // by target
  std::vector<Deferred> deferred_;  // by target
  std::vector<size_t> sources_;
  std::vector<GroupState> groups_;
  std::array<std::unique_ptr<Document>, 5> documents_{
      make_pairs_document(Notation::form), make_pairs_document(Notation::url),
      make_pairs_document(Notation::cookie), make_json_document(), make_xml_document()};
  std::vector<Value> values_;
  Buffer<std::string_view> texts_;
  Buffer<Code> codes_;
};

class Extract final : public Step {
 public:
  explicit Extract(Extraction plan) : plan_(std::move(plan)) {}

  [[nodiscard]] std::vector<std::string> reads() const override {
    std::vector<std::string> columns;
    for (const Extraction::Group& group : plan_.groups) {
      columns.append_range(group.rules.reads());
      for (const Action& action : group.actions) columns.push_back(action.source);
    }
    return columns;
  }
  [[nodiscard]] std::vector<std::string> writes() const override {
    std::vector<std::string> columns;
    columns.reserve(plan_.targets.size());
    for (const Target& target : plan_.targets) columns.push_back(target.column);
    return columns;
  }
  [[nodiscard]] SecretColumns secret_columns() const override { return plan_.secret_columns(); }
  [[nodiscard]] std::unique_ptr<StepState> start(const Schema& requests) const override {
    return std::make_unique<ExtractState>(plan_, requests);
  }
  [[nodiscard]] std::string explain(const Batch& requests) const override {
    std::vector<std::string> lines;
    lines.reserve(plan_.groups.size());
    for (const auto& [name, rules, actions] : plan_.groups) {
      lines.push_back(name + ": " + rules.explain_match(requests));
    }
    return join(lines, "\n");
  }

 private:
  Extraction plan_;
};

std::unique_ptr<Step> compile_extract(const config::Setting* section, std::vector<Schema>& tables) {
  if (section == nullptr) return nullptr;
  Extraction plan = Extraction::compile(*section, tables.front());
  if (plan.targets.empty()) return nullptr;
  return std::make_unique<Extract>(std::move(plan));
}

std::vector<NamedRule> extract_rules(const config::Setting* section) {
  std::vector<NamedRule> rules;
  for (const NamedRule& group : rules_in_table(section->find("rules"))) {
    rules.append_range(rules_in_list(group.setting));
  }
  return rules;
}

}  // namespace

StepKind extract_step() {
  return {.section = "extract", .compile = compile_extract, .list_rules = extract_rules, .is_costly = true};
}

}  // namespace logsmelt::engine::steps
