#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "core/buffer.h"
#include "core/file.h"

namespace arrow::io {
class RandomAccessFile;
}  // namespace arrow::io
namespace parquet {
class FileMetaData;
class Page;
class PageReader;
class ReaderProperties;
}  // namespace parquet

namespace logsmelt::lake {

// A Parquet file that is open for reading.
struct ParquetSource {
  std::shared_ptr<arrow::io::RandomAccessFile> file;
  std::shared_ptr<parquet::FileMetaData> metadata;
};

// They read a page at a time, so that memory does not grow with the file.
parquet::ReaderProperties reader_properties();

// Calls `read` with the opened file, and turns a ParquetException into an Error that names the file.
void with_parquet(const Path& path, const std::function<void(const ParquetSource& source)>& read);

// The pages of one column chunk. libparquet frames them. Failures throw its ParquetException.
class ChunkPages {
 public:
  ChunkPages(const ParquetSource& source, int group, int column);
  ~ChunkPages();

  // The page is valid until the next call. A page that is not needed is never decompressed.
  const parquet::Page& next();
  // Decompresses the current page into `bytes`.
  std::string_view read_into(Buffer<char>& bytes) const;

 private:
  std::unique_ptr<parquet::PageReader> pages_;
  std::shared_ptr<parquet::Page> page_;
  bool is_zstd_;
  uint64_t chunk_size_;  // before compression
};

}  // namespace logsmelt::lake
