#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/batch.h"
#include "lake/parquet/source.h"

namespace parquet {
class DataPageV1;
}  // namespace parquet

namespace logsmelt::lake {

// Decodes a flat column of one row group, as ChunkWriter encodes it. Failures throw ParquetException. It
// reuses its buffers between chunks.
class ChunkReader {
 public:
  // Nothing is read until a row is needed. If the file lacks the column, every row is NULL.
  void open(const ParquetSource& source, int group, const std::string& column);

  // As for ColumnScan::Wanted, in the next call of fill().
  void want_only(std::span<const uint8_t> flags, std::string_view prefix) {
    wanted_ = flags;
    prefix_ = prefix;
  }

  // Fills the column from the rows `first` + i, for each i in `selection`. Rows must be read in ascending
  // order. With `shares_dictionary`, this clears the dictionary when its codes are no longer needed.
  void fill(int64_t first, std::span<const Row> selection, Column& column);

 private:
  enum class Decoded : uint8_t { nulls, numbers, texts, entries };

  void start(Column& column);
  void next_page(int64_t row);
  void read_entries(size_t count);
  void decode(const parquet::DataPageV1& page);
  void decode_numbers(std::string_view bytes, std::span<int64_t> out);
  template <typename Value>
  void spread(Buffer<Value>& values, size_t count, Value null);
  void fill_codes(int64_t offset, std::span<const Row> selection, size_t begin, Column& column);
  void add_new_entries(Dictionary& dictionary);
  bool has_prefix(uint32_t entry);

  const ParquetSource* source_ = nullptr;
  int group_ = 0;
  int64_t group_rows_ = 0;
  int index_ = -1;
  int physical_type_ = 0;
  std::unique_ptr<ChunkPages> pages_;

  // The chunk's dictionary. Entries are numbered from 1, and 0 is NULL.
  Buffer<char> entry_bytes_;
  Buffer<std::string_view> entry_texts_;
  Buffer<int64_t> entry_numbers_;
  Buffer<Code> entry_codes_;  // each is hashed once, and not the text of every row
  uint64_t epoch_ = 0;        // of the dictionary that those codes belong to
  std::optional<std::vector<uint32_t>> prefixed_;

  // The current page, with an item for each row in the member that `decoded_` names.
  int64_t page_begin_ = 0;
  int64_t page_end_ = 0;
  Decoded decoded_ = Decoded::nulls;
  Buffer<int64_t> numbers_;  // for reals, their bits
  Buffer<std::string_view> texts_;
  Buffer<uint32_t> entries_;
  Buffer<uint32_t> levels_;
  Buffer<char> page_bytes_;  // which `texts_` point into

  std::span<const uint8_t> wanted_;
  std::string_view prefix_;
  Buffer<Row> unknown_rows_;
  Buffer<uint32_t> new_entries_;
  Buffer<std::string_view> chosen_texts_;
  Buffer<Code> new_codes_;
};

}  // namespace logsmelt::lake
