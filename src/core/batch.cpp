#include "core/batch.h"

#include <algorithm>
#include <numeric>

namespace logsmelt {
namespace {

template <typename T>
void keep_values(Buffer<T>& values, std::span<const Row> rows) {
  if (values.empty()) return;
  for (size_t i = 0; i < rows.size(); ++i) values[i] = values[rows[i]];
  values.resize(rows.size());
}

}  // namespace

void Column::resize(size_t rows) {
  if (!live) return;
  if (type == Type::text) {
    codes.resize(rows, kNullCode);
    if (has_ipv4) integers.resize(rows, kNullInteger);
  } else if (holds_text(type)) {
    ends.resize(rows, static_cast<uint32_t>(codes.size()));
    codes.resize(ends.empty() ? 0 : ends.back());
  } else if (type == Type::real) {
    reals.resize(rows, kNullReal);
  } else {
    integers.resize(rows, kNullInteger);
  }
}

void Column::keep(std::span<const Row> rows) {
  if (dormant) {
    resize(rows.size());
    return;
  }
  keep_values(integers, rows);
  keep_values(reals, rows);
  if (ends.empty()) {
    keep_values(codes, rows);
    return;
  }
  Buffer<Code> kept_codes;
  Buffer<uint32_t> kept_ends;
  for (const Row row : rows) {
    kept_codes.append_range(items(row));
    kept_ends.push_back(static_cast<uint32_t>(kept_codes.size()));
  }
  codes = std::move(kept_codes);
  ends = std::move(kept_ends);
}

Batch::Batch(const Schema& schema) : schema_(&schema) {
  for (const Field& field : schema.fields) {
    columns_.push_back({.type = field.type, .dormant = field.on_demand});
    if (holds_text(field.type)) columns_.back().dictionary = std::make_shared<Dictionary>(field.repeats);
  }
}

void Batch::reset(size_t records) {
  records_.resize(records);
  std::ranges::iota(records_, Row{0});
  for (Column& column : columns_) {
    if (!column.dormant) column.resize(0);
    column.resize(records);
    if (column.dictionary && !column.dictionary->distinct() && !column.shares_dictionary) {
      column.dictionary->clear();
    }
  }
}

void Batch::resize(size_t rows) {
  records_.resize(rows, 0);
  for (Column& column : columns_) column.resize(rows);
}

Row Batch::add_row(Row record) {
  resize(rows() + 1);
  records_.back() = record;
  return static_cast<Row>(rows() - 1);
}

void Batch::keep(std::span<const Row> rows) {
  if (rows.size() == records_.size()) return;
  keep_values(records_, rows);
  for (Column& column : columns_) column.keep(rows);
}

size_t Batch::dictionary_memory() const {
  constexpr size_t kMemosPerValue = 24;
  size_t memory = 0;
  for (const Column& column : columns_) {
    if (!column.dictionary || !column.dictionary->distinct() || column.shares_dictionary) continue;
    memory += column.dictionary->memory() + (column.dictionary->size() * kMemosPerValue);
  }
  return memory;
}

void Batch::renew_dictionaries() {
  for (Column& column : columns_) {
    if (!column.dictionary) continue;
    const Dictionary& old = *column.dictionary;
    column.dictionary = std::make_shared<Dictionary>(old.distinct(), old.epoch() + 1);
  }
}

}  // namespace logsmelt
