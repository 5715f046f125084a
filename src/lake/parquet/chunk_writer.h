#pragma once

#include <memory>
#include <optional>
#include <span>

#include "core/batch.h"
#include "lake/parquet/encodings.h"
#include "lake/parquet/flavor.h"

struct ZSTD_CCtx_s;
namespace arrow {
class Buffer;
class ResizableBuffer;
}  // namespace arrow
namespace parquet {
class PageWriter;
class ColumnChunkMetaDataBuilder;
}  // namespace parquet

namespace logsmelt::lake {

// Encodes a column as the pages of one column chunk. It reuses its buffers between chunks.
class ChunkWriter {
 public:
  // A map is stored as two chunks.
  enum class Part : uint8_t { whole, keys, values };

  ChunkWriter();

  // The column to write next. Writing a flat column uses up its rows.
  Column& column() { return column_; }
  // Returns the size before compression. The chunk's dictionary has only the values that these rows use,
  // because the column's own dictionary also holds unmasked and filtered values.
  int64_t write(Part part, size_t rows, ParquetFlavor flavor, parquet::PageWriter& pages,
                parquet::ColumnChunkMetaDataBuilder& metadata);

 private:
  enum class Encoding : uint8_t { plain, deltas, dictionary };

  template <typename Value>
  void drop_nulls(Buffer<Value>& values);
  void gather_values(Part part);
  void gather_nested(Part part);
  // With a dictionary, if the numbers repeat.
  void write_numbers(size_t bytes_each, Encoding otherwise);
  void write_deltas();
  void write_int96();
  void write_text(const Dictionary& dictionary);
  bool index_numbers();
  void put_numbers(std::span<const int64_t> numbers, size_t bytes_each);
  void put_text(const Dictionary& dictionary, std::span<const Code> codes);
  void write_indexed(size_t distinct);
  void write_pages(Encoding encoding, auto put_values, size_t max_entries);
  void put_levels(const Buffer<uint32_t>& levels, uint32_t highest, size_t first, size_t count);
  std::shared_ptr<arrow::Buffer> compress_page();

  Column column_;

  // The state of the current chunk. An entry is a value, or a NULL at some depth.
  parquet::PageWriter* pages_ = nullptr;
  ParquetFlavor flavor_ = ParquetFlavor::standard;
  int64_t size_ = 0;
  bool has_dictionary_ = false;
  size_t entries_ = 0;
  size_t values_ = 0;
  uint32_t depth_ = 1;                // the definition level of a value
  Buffer<uint32_t> definitions_;      // empty for a flat column with no NULLs, or only NULLs
  Buffer<uint32_t> repetitions_;      // empty for a flat column
  std::span<const int64_t> numbers_;  // numeric values; for reals, their bits
  std::span<Code> codes_;             // text codes, later replaced by indices in the chunk's dictionary

  Buffer<Code> nested_codes_;
  Buffer<int64_t> used_numbers_;
  Buffer<Code> used_codes_;
  Buffer<uint32_t> indices_;  // index + 1, by code or by slot; all 0 between calls
  PageBytes page_;
  Buffer<uint8_t> compressed_;
  std::shared_ptr<arrow::ResizableBuffer> snappy_page_;
  std::shared_ptr<ZSTD_CCtx_s> compressor_;
};

}  // namespace logsmelt::lake
