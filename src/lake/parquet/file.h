#pragma once

#include <functional>
#include <memory>

#include "core/batch.h"
#include "core/file.h"
#include "lake/parquet/flavor.h"

namespace parquet {
class FileMetaDataBuilder;
class SchemaDescriptor;
}  // namespace parquet

namespace logsmelt::lake {

class ChunkWriter;

// A Parquet file that is being written. If it is never closed, it is deleted with the staging folder.
// libparquet writes the page headers and the footer.
class ParquetFile {
 public:
  ParquetFile(const Path& path, const Schema& schema, ParquetFlavor flavor);
  ParquetFile(const ParquetFile&) = delete;
  ParquetFile& operator=(const ParquetFile&) = delete;
  ~ParquetFile();

  // `fill` gives the rows of one column at a time, so that they need not all be in memory at once.
  void write_row_group(size_t rows, const std::function<void(size_t index, Column& to)>& fill,
                       ChunkWriter& chunks);
  // Writes the footer, which names the lake's time zone.
  void close(const std::string& zone, bool with_sync);

  [[nodiscard]] int64_t rows() const { return rows_; }
  [[nodiscard]] int64_t bytes() const;
  [[nodiscard]] uint32_t checksum() const;

 private:
  class Stream;

  ParquetFlavor flavor_;
  std::shared_ptr<Stream> stream_;
  std::shared_ptr<parquet::SchemaDescriptor> schema_;
  std::unique_ptr<parquet::FileMetaDataBuilder> footer_;
  int64_t rows_ = 0;
};

}  // namespace logsmelt::lake
