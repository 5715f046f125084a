#include "lake/parquet/file.h"

#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/util/compression.h>
#include <arrow/util/key_value_metadata.h>
#include <fcntl.h>
#include <parquet/arrow/schema.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>
#include <parquet/properties.h>
#include <zstd.h>

#include <optional>

#include "core/checksum.h"
#include "lake/disk.h"
#include "lake/parquet/arrow.h"
#include "lake/parquet/chunk_writer.h"
#include "lake/parquet/footer.h"

namespace logsmelt::lake {
namespace {

arrow::Compression::type compression_of(ParquetFlavor flavor) {
  return flavor == ParquetFlavor::hive2 ? arrow::Compression::SNAPPY : arrow::Compression::ZSTD;
}

// Every reader checks a zstd frame's checksum, but few check Parquet's own. Snappy has none, so its pages get
// Parquet's. The page writer compresses only dictionary pages; ChunkWriter does the others.
std::unique_ptr<parquet::PageWriter> open_pages(std::shared_ptr<arrow::io::OutputStream> stream,
                                                ParquetFlavor flavor,
                                                parquet::ColumnChunkMetaDataBuilder& metadata) {
  const bool is_snappy = flavor == ParquetFlavor::hive2;
  arrow::util::ZstdCodecOptions codec;
  codec.compression_context_params = {{ZSTD_c_checksumFlag, 1}};
  return parquet::PageWriter::Open(std::move(stream), compression_of(flavor), &metadata, -1, -1,
                                   arrow::system_memory_pool(), false, nullptr, nullptr, is_snappy, nullptr,
                                   nullptr, codec);
}

}  // namespace

// A stream must not throw through Arrow, so the first error is saved and thrown after Arrow returns.
class ParquetFile::Stream final : public arrow::io::OutputStream {
 public:
  explicit Stream(const Path& path) : file_(disk::create(path)) {}

  using arrow::io::OutputStream::Write;
  arrow::Status Write(const void* data, int64_t size) override {
    constexpr size_t kBuffered = size_t{256} << 10;
    const std::string_view bytes(static_cast<const char*>(data), static_cast<size_t>(size));
    position_ += size;
    if (buffer_.size() + bytes.size() > kBuffered) drain();
    if (bytes.size() > kBuffered) {
      put(bytes);
    } else {
      buffer_ += bytes;
    }
    return arrow::Status::OK();
  }
  [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

  // Also frees the buffer, since many files may be open.
  void flush() {
    drain();
    buffer_.shrink_to_fit();
    if (error_) throw Error(*error_);
    // Start writeback now, so that the sync at commit has little to wait for.
    sync_file_range(file_.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
  }
  void sync() { disk::sync(file_); }
  [[nodiscard]] uint32_t checksum() const { return checksum_; }

 private:
  void put(std::string_view bytes) try {
    if (!error_ && !bytes.empty()) disk::write(file_, bytes);
    checksum_ = logsmelt::checksum(bytes, checksum_);
  } catch (const Error& error) {
    error_ = error;
  }
  void drain() {
    put(buffer_);
    buffer_.clear();
  }

  File file_;
  std::string buffer_;
  int64_t position_ = 0;
  uint32_t checksum_ = 0;
  std::optional<Error> error_;
};

ParquetFile::ParquetFile(const Path& path, const Schema& schema, ParquetFlavor flavor)
    : flavor_(flavor), stream_(std::make_shared<Stream>(path)) {
  arrow::FieldVector fields;
  for (const Field& field : schema.fields) fields.push_back(arrow::field(field.name, arrow_type(field.type)));
  const arrow::Schema columns(fields);
  const auto properties = parquet::WriterProperties::Builder()
                              .memory_pool(arrow::system_memory_pool())
                              ->compression(compression_of(flavor))
                              // Hive 2 logs an exception for each file whose created_by has no build.
                              ->created_by(CREATED_BY_VERSION " (build logsmelt)")
                              ->build();
  parquet::ArrowWriterProperties::Builder types;
  if (flavor == ParquetFlavor::hive2) types.enable_deprecated_int96_timestamps();
  check(parquet::arrow::ToParquetSchema(&columns, *properties, *types.build(), &schema_));
  footer_ = parquet::FileMetaDataBuilder::Make(schema_.get(), properties);
  check(stream_->Write("PAR1"));
}

ParquetFile::~ParquetFile() = default;

void ParquetFile::write_row_group(size_t rows, const std::function<void(size_t index, Column& to)>& fill,
                                  ChunkWriter& chunks) {
  parquet::RowGroupMetaDataBuilder* group = footer_->AppendRowGroup();
  int64_t size = 0;
  const auto write = [&](ChunkWriter::Part part) {
    parquet::ColumnChunkMetaDataBuilder* metadata = group->NextColumnChunk();
    const auto pages = open_pages(stream_, flavor_, *metadata);
    size += chunks.write(part, rows, flavor_, *pages, *metadata);
  };
  Column& column = chunks.column();
  for (size_t index = 0; std::cmp_less(index, schema_->group_node()->field_count()); ++index) {
    fill(index, column);
    if (column.type == Type::text_map) write(ChunkWriter::Part::keys);
    write(column.type == Type::text_map ? ChunkWriter::Part::values : ChunkWriter::Part::whole);
  }
  column.dictionary = nullptr;  // or it would outlive its engine's
  group->set_num_rows(static_cast<int64_t>(rows));
  group->Finish(size);
  rows_ += static_cast<int64_t>(rows);
  stream_->flush();
}

void ParquetFile::close(const std::string& zone, bool with_sync) {
  parquet::WriteFileMetaData(*footer_->Finish(arrow::key_value_metadata({kZoneKey}, {zone})), stream_.get());
  stream_->flush();
  if (with_sync) stream_->sync();
}

uint32_t ParquetFile::checksum() const {
  return stream_->checksum();
}

int64_t ParquetFile::bytes() const {
  return checked(stream_->Tell());
}

}  // namespace logsmelt::lake
