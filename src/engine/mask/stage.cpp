#include "engine/mask/stage.h"

#include <algorithm>
#include <unordered_map>

#include "engine/mask/value_shapes.h"

namespace logsmelt::engine::mask {
namespace {

TextKind text_kind_of(const Schema& schema, bool has_error_messages) {
  if (std::ranges::contains(schema.fields, Content::tokens, &Field::content)) return TextKind::reject;
  return has_error_messages ? TextKind::error_message : TextKind::value;
}

// Two keys of a map may be masked alike, and Parquet forbids equal keys. The second gets "#2", and so on.
void number_equal_keys(Column& column) {
  Dictionary& dictionary = *column.dictionary;
  size_t at = 0;
  for (const size_t end : column.ends) {
    std::unordered_map<Code, size_t> counts;
    for (; at < end; at += 2) {
      Code& key = column.codes[at];
      const Code masked = key;
      if (counts.try_emplace(key, 1).second) continue;
      do {
        key = dictionary.add(std::string(dictionary[masked]) + "#" + std::to_string(++counts[masked]));
      } while (!counts.try_emplace(key, 1).second);
    }
  }
}

}  // namespace

MaskStage::MaskStage(const MaskRules& rules, const Schema& schema, bool has_error_messages)
    : rules_(rules), masker_(rules, text_kind_of(schema, has_error_messages)) {
  if (const auto path = schema.find("path");
      path && schema.fields[*path].type == Type::text && rules.credentials) {
    path_column_ = path;
  }
  for (size_t index = 0; index < schema.fields.size(); ++index) {
    const Field& field = schema.fields[index];
    if (!holds_text(field.type) || field.content == Content::tokens ||
        std::ranges::contains(rules.kept_columns, field.name)) {
      continue;
    }
    const bool secret = rules.is_secret(field.name);
    const bool searched = rules.mode != MaskMode::off && field.content != Content::address;
    const bool truncated = rules.truncation.active() &&
                           (field.content == Content::address || field.content == Content::with_addresses);
    const std::string_view name = name_in_column(field.name);
    if (secret || searched || truncated) {
      targets_.push_back(
          {.column = index,
           .content = field.content,
           .secret = secret,
           .lists_tokens =
               index + 1 < schema.fields.size() && schema.fields[index + 1].content == Content::tokens,
           .is_source = searched && !secret && std::ranges::contains(rules.extracted.sources, field.name),
           .name = std::string(name),
           .is_named = rules.names.kind_of(name) != NameKind::other,
           .reads_path = path_column_ && field.type == Type::text &&
                         std::ranges::contains(kColumnsThatReadPath, field.name)});
    }
  }
}

bool MaskStage::masks_column(size_t column) const {
  return std::ranges::contains(targets_, column, &MaskedColumn::column);
}

Code MaskStage::mask(const MaskedColumn& target, Dictionary& dictionary, Code code, PathKind path) {
  if (code == kNullCode) return code;
  if (target.secret) return dictionary.add(masker_.mask_secret(dictionary[code]));
  if (target.content == Content::json) {
    const auto masked = json_.mask(dictionary[code], masker_);
    return masked ? dictionary.add(*masked) : code;
  }
  const auto masked = masker_.mask(dictionary[code], target.content,
                                   {.name = target.name, .is_named = target.is_named, .path = path});
  return masked ? dictionary.add(*masked) : code;
}

// The path may be masked already, which leaves its words as they are.
inline PathKind MaskStage::path_kind(const MaskedColumn& target, const Batch& batch, Row row) {
  if (!target.reads_path || !path_column_) return PathKind::other;
  const Column& paths = batch[*path_column_];
  if (paths.codes.empty()) return PathKind::other;
  return PathKind{
      path_kinds_.get(paths.codes[row], [&] { return std::to_underlying(kind_of_path(paths.text(row))); })};
}

void MaskStage::mask_request_column(MaskedColumn& target, Batch& batch) {
  Column& column = batch[target.column];
  for (Row row = 0; row < column.codes.size(); ++row) {
    Code& code = column.codes[row];
    if (code == kNullCode) continue;
    const PathKind path = path_kind(target, batch, row);
    const auto masked = [&] { return mask(target, *column.dictionary, code, path); };
    code = path == PathKind::other ? target.masked.get(code, masked) : masked();
  }
}

std::string MaskStage::masked(size_t column, std::string_view text, std::string_view path) {
  const auto target = std::ranges::find(targets_, column, &MaskedColumn::column);
  if (target == targets_.end()) return std::string(text);
  Dictionary values;
  const Code masked =
      mask(*target, values, values.add(text), target->reads_path ? kind_of_path(path) : PathKind::other);
  return std::string(values[masked]);
}

void MaskStage::mask_and_list_tokens(const MaskedColumn& target, Column& column, Column& tokens) {
  for (Row row = 0; row < column.codes.size(); ++row) {
    const Code unmasked = column.codes[row];
    column.codes[row] = mask(target, *column.dictionary, unmasked);
    if (column.codes[row] != unmasked && !target.secret) {
      tokens.codes[row] = tokens.dictionary->add(masker_.tokens());
    }
  }
}

// A map key can be a secret name, like the name of a parameter.
Code MaskStage::mask_map_value(MaskedColumn& target, Dictionary& dictionary, Code key, Code value) {
  if (value == kNullCode) return value;
  const NameKind kind =
      rules_.mode == MaskMode::off ? NameKind::other : rules_.names.kind_of(dictionary[key]);
  if (target.secret || (kind >= NameKind::credential && is_secret_value(kind, dictionary[value]))) {
    return dictionary.add(masker_.mask_secret(dictionary[value]));
  }
  if (kind == NameKind::other &&
      target.masked.get(value, [&] { return mask(target, dictionary, value); }) == value) {
    return value;
  }
  // The key may also say that a number is ordinary.
  const auto masked =
      masker_.mask(dictionary[value], target.content, {.name = dictionary[key], .is_named = true});
  return masked ? dictionary.add(*masked) : value;
}

void MaskStage::mask_map_column(MaskedColumn& target, Column& column) {
  Dictionary& dictionary = *column.dictionary;
  bool has_masked_keys = false;
  for (size_t at = 0; at < column.codes.size(); at += 2) {
    const Code key = column.codes[at];
    column.codes[at + 1] = mask_map_value(target, dictionary, key, column.codes[at + 1]);
    if (target.secret) continue;
    column.codes[at] = target.masked.get(key, [&] { return mask(target, dictionary, key); });
    has_masked_keys |= column.codes[at] != key;
  }
  if (has_masked_keys) number_equal_keys(column);
}

void MaskStage::mask_source_column(MaskedColumn& target, Batch& batch, std::span<const SecretSpan> secrets) {
  Column& column = batch[target.column];
  auto next = secrets.begin();
  for (Row row = 0; row < batch.rows(); ++row) {
    row_secrets_.clear();
    for (; next != secrets.end() && next->record <= batch.records()[row]; ++next) {
      if (next->record == batch.records()[row] && next->column == target.column) {
        row_secrets_.push_back(*next);
      }
    }
    Code& code = column.codes[row];
    if (code == kNullCode) continue;
    const PathKind path = path_kind(target, batch, row);
    if (row_secrets_.empty() && path == PathKind::other) {
      code = target.masked.get(code, [&] { return mask(target, *column.dictionary, code); });
    } else if (std::ranges::any_of(row_secrets_, &SecretSpan::position_unknown)) {
      code = kNullCode;
    } else if (const auto masked =
                   masker_.mask(column.text(row), target.content, {.path = path, .secrets = row_secrets_})) {
      code = column.dictionary->add(*masked);
    }
  }
}

void MaskStage::apply(Batch& batch, std::string_view skipped_tokens, std::span<const SecretSpan> secrets) {
  masker_.skip_tokens(skipped_tokens);
  for (MaskedColumn& target : targets_) {
    Column& column = batch[target.column];
    Dictionary& dictionary = *column.dictionary;
    if (dictionary.size() == 1) continue;  // the column holds only NULL
    if (target.lists_tokens) {
      mask_and_list_tokens(target, column, batch[target.column + 1]);
      continue;
    }
    target.masked.follow(dictionary);
    target.masked.prefetch(column.codes);
    if (target.reads_path && path_column_) {
      path_kinds_.follow(*batch[*path_column_].dictionary);
      path_kinds_.prefetch(batch[*path_column_].codes);
    }
    if (target.is_source && column.live) {
      mask_source_column(target, batch, secrets);
    } else if (column.type == Type::text_map) {
      mask_map_column(target, column);
    } else if (target.reads_path) {
      mask_request_column(target, batch);
    } else {
      for (Code& code : column.codes) {
        code = target.masked.get(code, [&] { return mask(target, dictionary, code); });
      }
    }
  }
}

}  // namespace logsmelt::engine::mask
