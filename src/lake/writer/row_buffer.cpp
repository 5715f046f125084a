#include "lake/writer/row_buffer.h"

#include <algorithm>

namespace logsmelt::lake {
namespace {

template <typename T>
void append(Buffer<T>& to, const Buffer<T>& from) {
  const size_t size = to.size();
  to.resize(size + from.size());
  std::ranges::copy(from, to.data() + size);
}

}  // namespace

bool RowBuffer::accepts(const Batch& batch) const {
  for (size_t index = 0, stored = 0; stored < columns_.size() && rows_ > 0; ++index) {
    if (batch[index].dormant) continue;
    const auto& dictionary = batch[index].dictionary;
    if (dictionary && dictionary->distinct() && dictionary != columns_[stored].dictionary) return false;
    ++stored;
  }
  return true;
}

void RowBuffer::add(const Batch& batch, LogId log) {
  for (size_t index = 0, stored = 0; index < batch.schema().fields.size(); ++index) {
    const Column& from = batch[index];
    if (from.dormant) continue;
    if (stored == columns_.size()) columns_.emplace_back();
    Column& to = columns_[stored++];
    to.type = from.type;
    append(to.integers, from.integers);
    append(to.reals, from.reals);
    if (holds_text(from.type)) add_text(from, to);
  }
  Buffer<Row>* rows = nullptr;
  for (const Millis instant : batch[0].integers) {
    if (const Day next = zone_.day_of(instant); rows == nullptr || next != day_) {
      day_changes_ += next != day_ ? 1 : 0;
      day_ = next;
      rows = &days_[day_][log];
    }
    rows->push_back(static_cast<Row>(rows_++));
  }
}

void RowBuffer::add_text(const Column& from, Column& to) const {
  const Dictionary& dictionary = *from.dictionary;
  if (dictionary.distinct()) {
    to.dictionary = from.dictionary;
  } else if (!to.dictionary) {
    to.dictionary = std::make_shared<Dictionary>(false);
  }
  if (from.type == Type::text) {
    if (dictionary.size() == 1 && to.codes.empty()) return;
    to.codes.resize(rows_, kNullCode);
  }
  const size_t first = to.codes.size();
  for (const uint32_t end : from.ends) to.ends.push_back(static_cast<uint32_t>(first) + end);
  append(to.codes, from.codes);
  if (dictionary.distinct()) return;
  // The engine clears such a dictionary with every batch.
  const Code shift = to.dictionary->take_all(dictionary);
  for (Code& code : std::span(to.codes).subspan(first)) code += code == kNullCode ? 0 : shift;
}

void RowBuffer::clear() {
  for (Column& column : columns_) {
    column.resize(0);
    if (!column.dictionary) continue;
    if (column.dictionary->distinct()) {
      column.dictionary = nullptr;
    } else {
      column.dictionary->clear();
    }
  }
  days_.clear();
  day_changes_ = 0;
  rows_ = 0;
}

size_t RowBuffer::memory() const {
  size_t memory = rows_ * sizeof(Row);
  for (const Column& column : columns_) {
    memory +=
        bytes_of(column.integers) + bytes_of(column.reals) + bytes_of(column.codes) + bytes_of(column.ends);
    // Twice, because writing makes a copy.
    if (column.dictionary && !column.dictionary->distinct()) memory += 2 * column.dictionary->memory();
  }
  return memory;
}

}  // namespace logsmelt::lake
