#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/buffer.h"
#include "core/dictionary.h"
#include "core/schema.h"

namespace logsmelt {

using Row = uint32_t;

constexpr int64_t kNullInteger = std::numeric_limits<int64_t>::min();
constexpr double kNullReal = std::numeric_limits<double>::quiet_NaN();

// A column uses the members that its type needs.
struct Column {
  Type type = Type::text;
  bool live = true;  // false if the column was not requested; it then stays empty
  // An on-demand column that has never been written. Its rows are NULL. Set this to false before writing one.
  bool dormant = false;

  Buffer<int64_t> integers{};  // booleans, integers and timestamps
  Buffer<double> reals{};
  Buffer<Code> codes{};     // text values, list items, or alternating map keys and values
  Buffer<uint32_t> ends{};  // lists and maps: where each row's codes end
  std::shared_ptr<Dictionary> dictionary{};
  bool shares_dictionary = false;  // the dictionary belongs to a column of another table, or to a reader
  // For address columns. If true, a row may store an IPv4 address in `integers` instead of having a code.
  bool has_ipv4 = false;

  [[nodiscard]] std::string_view text(Row row) const { return (*dictionary)[codes[row]]; }
  [[nodiscard]] std::span<const Code> items(Row row) const {
    const uint32_t begin = row == 0 ? 0 : ends[row - 1];
    return std::span(codes).subspan(begin, ends[row] - begin);
  }

  // New rows are NULL.
  void resize(size_t rows);
  // Keeps only these rows, which must be in ascending order.
  void keep(std::span<const Row> rows);
};

// Rows of one table, stored by column.
class Batch {
 public:
  // The schema must outlive the batch.
  explicit Batch(const Schema& schema);

  [[nodiscard]] const Schema& schema() const { return *schema_; }
  [[nodiscard]] size_t rows() const { return records_.size(); }
  // Which input record each row came from.
  [[nodiscard]] std::span<const Row> records() const { return records_; }

  Column& operator[](size_t column) { return columns_[column]; }
  const Column& operator[](size_t column) const { return columns_[column]; }

  // Resets the batch to one NULL row for each input record. Dictionaries of repeating text keep their codes.
  void reset(size_t records);
  Row add_row(Row record);
  // Drops rows from the end, or appends NULL rows whose record is not set yet.
  void resize(size_t rows);
  void set_record(Row row, Row record) { records_[row] = record; }
  void keep(std::span<const Row> rows);

  // The memory of the dictionaries, plus an estimate for the memos that are indexed by their codes.
  [[nodiscard]] size_t dictionary_memory() const;
  // Starts new dictionaries. Code that shares an old one can keep reading it.
  void renew_dictionaries();

 private:
  const Schema* schema_;
  std::vector<Column> columns_;
  Buffer<Row> records_;
};

}  // namespace logsmelt
