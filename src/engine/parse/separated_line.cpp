#include "engine/parse/separated_line.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/section.h"
#include "core/byte_search.h"
#include "engine/parse/values.h"

namespace logsmelt::engine::parse {
namespace {

// Whether the separator can never occur in a time, an address or a number.
bool can_separate(std::string_view separator) {
  return std::ranges::any_of(separator, [](char c) {
    return !is_alphanumeric(c) && !std::string_view(" .,:/+-_%[]\"").contains(c);
  });
}

Format as_separated(Format format) {
  format.syntax = Syntax::separated;
  format.separator = format.fields.front().delimiter;
  for (FormatField& field : format.fields) field.keys = {"$" + join(field.variables, "$")};
  if (format.last_is_optional) format.fields.end()[-2].delimiter.clear();  // for may_fit()
  return format;
}

void offer(KeyedValues& values, size_t field, std::string_view value) {
  values.offer({.field = static_cast<uint32_t>(field)}, value);
}

}  // namespace

Format compile_separated_format(const config::Setting& table) {
  const config::Section section(&table, {"separator", "fields", "last_is_optional"});
  const config::Setting& separator = section.require("separator");
  if (!can_separate(separator.text())) {
    separator.refuse("this separator could be part of a time, an address or a number",
                     "write such a format as a string, as nginx's log_format does");
  }
  std::vector<FormatPiece> pieces;
  for (const config::Setting& field : section.list("fields")) {
    const std::string variable = lower_case(without_prefix(trim(field.text()), "$"));
    if (!is_column_name(variable) && variable != kIgnoredVariable) {
      field.refuse(fmt::format("`{}` is not a valid field name", field.value),
                   "use the name of an nginx variable, such as remote_addr");
    }
    if (!pieces.empty()) pieces.push_back({.text = separator.text()});
    pieces.push_back({.text = variable, .is_variable = true});
  }
  if (pieces.size() < 2) table.refuse("a separated format needs at least two `fields`");
  Format format = table.with_location([&] { return Format::assemble(table.key, pieces, Escape::none); });
  if (const config::Setting* optional = section.find("last_is_optional")) {
    format.last_is_optional = optional->boolean();
  }
  return as_separated(std::move(format));
}

Format separated_if_possible(Format format) {
  const std::string& separator = format.fields.front().delimiter;
  const bool is_uniform =
      format.prefix.empty() && format.fields.back().delimiter.empty() &&
      std::ranges::count(format.fields, separator, &FormatField::delimiter) + 1 == std::ssize(format.fields);
  const bool is_marker = separator.size() > 1 && can_separate(separator) && !format.has_quotes;
  return format.escape == Escape::none && is_uniform && is_marker ? as_separated(std::move(format)) : format;
}

bool is_server_controlled(const FormatField& field) {
  if (field.shape == Shape::word) return field.variables[0] != "host";
  return field.shape != Shape::text && field.shape != Shape::list && field.shape != Shape::request;
}

// Returns false if two separators overlap, as in "#CS#CS#".
bool SeparatedLineReader::find_separators() {
  const std::string_view separator = format_->separator;
  separators_.clear();
  bool are_disjoint = true;
  for (size_t at = 0, skipped = 0;
       (skipped = find_word(line_.substr(at), separator)) != std::string_view::npos; ++at) {
    at += skipped;
    are_disjoint &= separators_.empty() || separators_.back() + separator.size() <= at;
    separators_.push_back(static_cast<uint32_t>(at));
  }
  separators_.push_back(static_cast<uint32_t>(line_.size()));
  return are_disjoint;
}

std::string_view SeparatedLineReader::between(size_t start, size_t separator) const {
  const size_t begin = start == 0 ? 0 : separators_[start - 1] + format_->separator.size();
  return line_.substr(begin, separators_[separator] - begin);
}

size_t SeparatedLineReader::next_separator(size_t start) const {
  size_t next = start;
  while (start > 0 && separators_[next] < separators_[start - 1] + format_->separator.size()) ++next;
  return next;
}

bool SeparatedLineReader::is_valid(size_t field, std::string_view value) const {
  const FormatField& wanted = format_->fields[field];
  if (!is_server_controlled(wanted)) return true;
  return wanted.shape == Shape::word ? !value.contains(' ') : fits(value, wanted.shape, true);
}

// Whether the only possible split is the one at every separator.
bool SeparatedLineReader::has_trivial_split() const {
  const size_t fields = format_->fields.size();
  if (!format_->last_is_optional) return separators_.size() == fields;
  if (separators_.size() != fields) return separators_.size() + 1 == fields;
  if (!is_valid(fields - 1, between(fields - 1, fields - 1))) return false;
  // The line might instead omit the last field and contain one forged separator. The later values would then
  // be shifted by one field, so check whether that is possible.
  for (size_t field = fields - 2; field > 0 && is_server_controlled(format_->fields[field - 1]); --field) {
    if (!is_valid(field - 1, between(field, field))) return true;
  }
  return false;
}

// Works backwards from the last field, so the time is linear in the number of separators.
unsigned SeparatedLineReader::count_splits() {
  const size_t fields = format_->fields.size();
  const size_t starts = separators_.size();
  split_counts_.assign((fields + 1) * starts, 0);
  for (size_t field = fields; field-- > 0;) {
    const bool bounded = is_server_controlled(format_->fields[field]);
    const bool may_be_last = field + (format_->last_is_optional ? 2 : 1) >= fields;
    const std::span<const uint8_t> after = std::span(split_counts_).subspan((field + 1) * starts, starts);
    unsigned count = 0;
    size_t summed = starts;
    for (size_t start = starts; start-- > 0;) {
      const size_t end = next_separator(start);
      const bool is_at_end = end + 1 == starts;
      if (bounded) count = is_at_end ? 0 : after[end + 1];
      while (!bounded && summed > end + 1) count += after[--summed];
      // If the text can be the optional field, it counts as that field and not as the end of the previous
      // one.
      const unsigned ways = count == 0 && may_be_last && (is_at_end || !bounded) ? 1 : std::min(count, 2U);
      if (ways > 0 && is_valid(field, between(start, end))) {
        split_counts_[(field * starts) + start] = static_cast<uint8_t>(ways);
      }
    }
  }
  return split_counts_[0];
}

void SeparatedLineReader::take_only_split(KeyedValues& values) const {
  const size_t starts = separators_.size();
  for (size_t field = 0, start = 0; start < starts; ++field) {
    size_t end = next_separator(start);
    while (end + 1 < starts && split_counts_[((field + 1) * starts) + end + 1] == 0) ++end;
    offer(values, field, between(start, end));
    start = end + 1;
  }
}

Mismatch SeparatedLineReader::describe() const {
  const std::vector<FormatField>& fields = format_->fields;
  size_t field = 0;
  for (size_t start = 0; start < separators_.size() && field < fields.size(); ++field) {
    const size_t end = next_separator(start);
    const std::string_view value = between(start, end);
    if (end + 1 == separators_.size() && field + 2 < fields.size()) break;
    if (fields[field].shape != Shape::word && !is_valid(field, value)) {
      Mismatch mismatch = bad_value(fields[field], fields[field].keys[0], value);
      mismatch.column = static_cast<size_t>(value.data() - line_.data());
      mismatch.width = value.size();
      mismatch.fields_matched = field;
      return mismatch;
    }
    start = end + 1;
  }
  return {.reason = field > 0 && field < fields.size() ? "truncated" : "format_mismatch",
          .detail = fmt::format("expected {} fields with `{}` between them, and found {}", fields.size(),
                                format_->separator, separators_.size()),
          .fields_matched = field};
}

std::optional<Mismatch> SeparatedLineReader::read(const Format& format, std::string_view line,
                                                  KeyedValues& values) {
  format_ = &format;
  line_ = line;
  while (!line_.empty() && is_space(line_.back()) && !line_.ends_with(format.separator)) {
    line_.remove_suffix(1);
  }
  if (find_separators() && has_trivial_split()) {
    for (size_t field = 0; field < separators_.size(); ++field) offer(values, field, between(field, field));
    return std::nullopt;
  }
  const unsigned splits = count_splits();
  if (splits == 0) return describe();
  if (splits > 1) {
    return Mismatch{
        .reason = "ambiguous",
        .detail = fmt::format("`{}` inside the values allows more than one reading", format.separator),
        .fields_matched = format.fields.size()};
  }
  take_only_split(values);
  return std::nullopt;
}

}  // namespace logsmelt::engine::parse
