#include "lake/parquet/source.h"

#include <arrow/io/file.h>
#include <arrow/memory_pool.h>
#include <fmt/format.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>
#include <zstd.h>

#include <algorithm>

#include "core/error.h"

namespace logsmelt::lake {

parquet::ReaderProperties reader_properties() {
  parquet::ReaderProperties properties(arrow::system_memory_pool());
  properties.enable_buffered_stream();
  return properties;
}

void with_parquet(const Path& path, const std::function<void(const ParquetSource& source)>& read) try {
  PARQUET_ASSIGN_OR_THROW(const auto file, arrow::io::ReadableFile::Open(path, arrow::system_memory_pool()));
  const auto reader = parquet::ParquetFileReader::Open(file, reader_properties());
  read({.file = file, .metadata = reader->metadata()});
} catch (const parquet::ParquetException& error) {
  throw failure(fmt::format("cannot read {}: {}", path.string(), error.what())).hint("run `logsmelt repair`");
}

ChunkPages::ChunkPages(const ParquetSource& source, int group, int column) {
  const auto chunk = source.metadata->RowGroup(group)->ColumnChunk(column);
  is_zstd_ = chunk->compression() == parquet::Compression::ZSTD;
  chunk_size_ = static_cast<uint64_t>(chunk->total_uncompressed_size());
  const int64_t start =
      chunk->has_dictionary_page() ? chunk->dictionary_page_offset() : chunk->data_page_offset();
  parquet::ReaderProperties properties = reader_properties();
  // Told that the pages are not compressed, libparquet hands them over as they are stored.
  pages_ = parquet::PageReader::Open(properties.GetStream(source.file, start, chunk->total_compressed_size()),
                                     chunk->num_values(),
                                     is_zstd_ ? parquet::Compression::UNCOMPRESSED : chunk->compression(),
                                     properties, *source.metadata->schema()->Column(column));
}

ChunkPages::~ChunkPages() = default;

const parquet::Page& ChunkPages::next() {
  page_ = pages_->NextPage();
  if (!page_) throw parquet::ParquetException("a column ends early");
  return *page_;
}

std::string_view ChunkPages::read_into(Buffer<char>& bytes) const {
  const auto source_size = static_cast<size_t>(page_->size());
  if (!is_zstd_) {
    bytes.resize(source_size);
    std::copy_n(reinterpret_cast<const char*>(page_->data()), source_size, bytes.data());
    return std::string_view(bytes);
  }
  // libparquet makes a context for each page. That asks the CPU for its features, which is slow in a VM.
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  const uint64_t capacity = ZSTD_getFrameContentSize(page_->data(), source_size);
  if (capacity > std::min<uint64_t>(chunk_size_, INT32_MAX)) {
    throw parquet::ParquetException("a page is damaged");
  }
  bytes.resize(capacity);
  const size_t result =
      ZSTD_decompressDCtx(context.get(), bytes.data(), capacity, page_->data(), source_size);
  if (result != capacity) throw parquet::ParquetException("a page is damaged: ", ZSTD_getErrorName(result));
  return std::string_view(bytes);
}

}  // namespace logsmelt::lake
