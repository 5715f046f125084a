#include "lake/writer/row_buffer.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace logsmelt::lake {
namespace {

template <typename Number>
void unpack_rows(const PackedNumbers& values, const GroupRows& rows, Buffer<Number>& to) {
  to.resize(rows.size);
  for (Number* next = to.data(); const Buffer<Row>& some : std::views::values(rows.by_log)) {
    values.unpack(some, next);
    next += some.size();
  }
}

}  // namespace

void GroupRows::add(const GroupRows& other) {
  size += other.size;
  span.extend(other.span);
  by_log.insert(other.by_log.begin(), other.by_log.end());
}

bool RowBuffer::accepts(const Batch& batch) const {
  for (size_t index = 0, stored = 0; stored < columns_.size() && rows_ > 0; ++index) {
    if (batch[index].dormant) continue;
    const auto& dictionary = batch[index].dictionary;
    if (dictionary && dictionary->distinct() && dictionary != columns_[stored].column.dictionary) {
      return false;
    }
    ++stored;
  }
  return true;
}

void RowBuffer::add(const Batch& batch, LogId log) {
  for (size_t index = 0, stored = 0; index < batch.schema().fields.size(); ++index) {
    const Column& from = batch[index];
    if (from.dormant) continue;
    if (stored == columns_.size()) columns_.emplace_back();
    Stored& to = columns_[stored++];
    to.column.type = from.type;
    if (holds_text(from.type)) {
      add_text(from, to);
    } else if (from.type == Type::real) {
      to.values.append<double>(from.reals);
    } else {
      to.values.append<int64_t>(from.integers);
    }
  }
  add_times(batch[0].integers, log);
}

void RowBuffer::add_times(std::span<const Millis> times, LogId log) {
  while (!times.empty()) {
    const Day day = zone_.day_of(times.front());
    day_changes_ += std::exchange(day_, day) != day ? 1 : 0;
    GroupRows& group = days_[day];
    TimeSpan span = group.span;
    size_t count = 0;
    for (; count < times.size() && zone_.day_of(times[count]) == day; ++count) span.extend(times[count]);
    group.span = span;
    group.size += count;
    largest_day_ = std::max(largest_day_, group.size);
    auto list = group.by_log.find(log);
    if (list == group.by_log.end()) list = group.by_log.emplace(log, Buffer<Row>());
    Buffer<Row>& rows = list->second;
    rows.resize(rows.size() + count);
    std::ranges::iota(std::span(rows).last(count), static_cast<Row>(rows_));
    rows_ += count;
    times = times.subspan(count);
  }
}

void RowBuffer::add_text(const Column& from, Stored& to) {
  const Dictionary& dictionary = *from.dictionary;
  Column& column = to.column;
  std::span<const Code> codes = from.codes;
  if (dictionary.distinct()) {
    column.dictionary = from.dictionary;
  } else {
    // The engine clears such a dictionary with every batch.
    if (!column.dictionary) column.dictionary = std::make_shared<Dictionary>(false);
    const Code shift = column.dictionary->take_all(dictionary);
    codes_.resize(codes.size());
    std::ranges::transform(codes, codes_.begin(),
                           [shift](Code code) { return code == kNullCode ? code : code + shift; });
    codes = codes_;
  }
  if (from.type != Type::text) {
    for (const uint32_t end : from.ends) {
      column.ends.push_back(static_cast<uint32_t>(column.codes.size()) + end);
    }
    column.codes.append_range(codes);
  } else if (dictionary.size() > 1 || to.values.size() > 0) {
    to.values.append<Code>(Buffer<Code>(rows_ - to.values.size(), kNullCode));
    to.values.append(codes);
  }
}

void RowBuffer::unpack(size_t column, const GroupRows& rows, Column& to) const {
  const auto& [from, values] = columns_[column];
  to.type = from.type;
  to.dictionary = from.dictionary;
  to.codes.clear();
  to.ends.clear();
  if (from.type == Type::text) {
    if (values.size() > 0) unpack_rows(values, rows, to.codes);
  } else if (holds_text(from.type)) {
    for (const Row row : std::views::values(rows.by_log) | std::views::join) {
      to.codes.append_range(from.items(row));
      to.ends.push_back(static_cast<uint32_t>(to.codes.size()));
    }
  } else if (from.type == Type::real) {
    unpack_rows(values, rows, to.reals);
  } else {
    unpack_rows(values, rows, to.integers);
  }
}

void RowBuffer::clear() {
  for (auto& [column, values] : columns_) {
    values.clear();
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
  largest_day_ = 0;
}

size_t RowBuffer::memory() const {
  // One column of one day is unpacked at a time.
  size_t memory = (rows_ * sizeof(Row)) + (largest_day_ * (sizeof(int64_t) + (2 * sizeof(Code))));
  for (const auto& [column, values] : columns_) {
    memory += values.memory() + bytes_of(column.codes) + bytes_of(column.ends);
    // Twice, because writing makes a copy.
    if (column.dictionary && !column.dictionary->distinct()) memory += 2 * column.dictionary->memory();
  }
  return memory;
}

}  // namespace logsmelt::lake
