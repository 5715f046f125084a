#include "lake/parquet/reader.h"

#include <arrow/array.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <parquet/arrow/reader.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <parquet/properties.h>

#include <algorithm>

#include "core/bytes.h"
#include "lake/file_contents.h"
#include "lake/parquet/arrow.h"
#include "lake/parquet/chunk_reader.h"

namespace logsmelt::lake {
namespace {

constexpr int64_t kBatchRows = 1024;
constexpr size_t kBatchBytes = size_t{8} << 20;

template <typename Array, typename T>
void fill_numbers(const arrow::Array& array, Buffer<T>& values) {
  const auto& numbers = static_cast<const Array&>(array);
  for (int64_t row = 0; row < array.length(); ++row) {
    if (array.IsValid(row)) values[static_cast<size_t>(row)] = static_cast<T>(numbers.Value(row));
  }
}

std::string_view text_at(const arrow::Array& array, int64_t row) {
  return array.IsValid(row) ? static_cast<const arrow::StringArray&>(array).GetView(row) : std::string_view();
}

void fill_text(const arrow::Array& array, Column& column) {
  std::array<std::string_view, kBatchRows> texts;
  for (int64_t row = 0; row < array.length(); ++row) texts[static_cast<size_t>(row)] = text_at(array, row);
  column.dictionary->add_all(std::span(texts).first(column.codes.size()), column.codes);
}

// A map is a list whose items are pairs.
void fill_nested(const arrow::Array& array, Column& column) {
  const auto& lists = static_cast<const arrow::ListArray&>(array);
  arrow::ArrayVector sides{lists.values()};
  if (column.type == Type::text_map) sides = static_cast<const arrow::StructArray&>(*lists.values()).fields();
  for (int64_t row = 0; row < array.length(); ++row) {
    for (int64_t item = lists.value_offset(row); item < lists.value_offset(row + 1); ++item) {
      for (const auto& side : sides) column.codes.push_back(column.dictionary->add(text_at(*side, item)));
    }
    column.ends[static_cast<size_t>(row)] = static_cast<uint32_t>(column.codes.size());
  }
}

void fill(const arrow::Array& array, Column& column) {
  switch (column.type) {
    case Type::boolean:
      fill_numbers<arrow::BooleanArray>(array, column.integers);
      break;
    case Type::int32:
      fill_numbers<arrow::Int32Array>(array, column.integers);
      break;
    case Type::int64:
      fill_numbers<arrow::Int64Array>(array, column.integers);
      break;
    case Type::timestamp:
      fill_numbers<arrow::TimestampArray>(array, column.integers);
      break;
    case Type::real:
      fill_numbers<arrow::DoubleArray>(array, column.reals);
      break;
    case Type::text:
      fill_text(array, column);
      break;
    default:
      fill_nested(array, column);
  }
}

Error catalog_mismatch(const Path& path) {
  return failure(fmt::format("{} does not hold what the catalog says", path.string()));
}

void fill(const arrow::RecordBatch& rows, Batch& batch, const Path& path) {
  batch.reset(static_cast<size_t>(rows.num_rows()));
  for (int index = 0; index < rows.num_columns(); ++index) {
    const auto column = batch.schema().find(rows.column_name(index));
    if (!column) continue;
    if (rows.column(index)->type_id() != arrow_type(batch[*column].type)->id()) throw catalog_mismatch(path);
    fill(*rows.column(index), batch[*column]);
  }
}

// It reads on the caller's thread.
std::unique_ptr<parquet::arrow::FileReader> arrow_reader(const ParquetSource& source) {
  parquet::ArrowReaderProperties arrow_properties(false);
  arrow_properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MILLI);
  arrow_properties.set_pre_buffer(false);
  parquet::arrow::FileReaderBuilder builder;
  check(builder.Open(source.file, reader_properties(), source.metadata));
  return checked(builder.memory_pool(arrow::system_memory_pool())->properties(arrow_properties)->Build());
}

// How many bytes a row of this text column may take once it is decoded, if that can matter to `budget`.
int64_t row_width(parquet::RowGroupReader& group, int column, int64_t budget) {
  const auto chunk = group.metadata()->ColumnChunk(column);
  if (chunk->type() != parquet::Type::BYTE_ARRAY) return 0;
  const int64_t size = chunk->total_uncompressed_size();
  const int64_t mean = size / std::max<int64_t>(group.metadata()->num_rows(), 1);
  // Every row may have a dictionary's longest value.
  if (size * (chunk->has_dictionary_page() ? kBatchRows : 1) <= budget) return mean;
  int64_t width = mean;
  const auto pages = group.GetColumnPageReader(column);
  while (const auto page = pages->NextPage()) {
    if (page->type() != parquet::PageType::DICTIONARY_PAGE) {
      const int32_t values = static_cast<const parquet::DataPage&>(*page).num_values();
      width = std::max<int64_t>(width, page->size() / std::max(values, 1));
      continue;
    }
    for (int64_t at = 0; at + 4 <= page->size();) {
      const int64_t length = load<uint32_t>(reinterpret_cast<const char*>(page->data() + at));
      width = std::max(width, length);
      at += 4 + length;
    }
    break;
  }
  return width;
}

// The rows of a file, in batches of about `budget` bytes at most. It reads only the columns of the schema.
class BoundedBatches {
 public:
  BoundedBatches(const ParquetSource& source, const Schema& schema, size_t budget)
      : source_(arrow_reader(source)), budget_(static_cast<int64_t>(budget)) {
    const parquet::SchemaDescriptor& stored = *source_->parquet_reader()->metadata()->schema();
    for (int column = 0; column < stored.num_columns(); ++column) {
      if (schema.find(stored.GetColumnRoot(column)->name())) columns_.push_back(column);
    }
  }

  // Null at the end of the file.
  std::shared_ptr<arrow::RecordBatch> next() {
    while (true) {
      if (auto rows = batches_ ? checked(batches_->Next()) : nullptr) return rows;
      batches_ = nullptr;
      if (next_group_ == source_->num_row_groups()) return nullptr;
      open_group(next_group_++);
    }
  }

 private:
  void open_group(int index) {
    const auto group = source_->parquet_reader()->RowGroup(index);
    int64_t width = 1;
    for (const int column : columns_) width += row_width(*group, column, budget_);
    source_->set_batch_size(std::clamp<int64_t>(budget_ / width, 1, kBatchRows));
    batches_ = checked(source_->GetRecordBatchReader({index}, columns_));
  }

  std::unique_ptr<parquet::arrow::FileReader> source_;
  int64_t budget_;
  std::vector<int> columns_;
  int next_group_ = 0;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
};

// Whether ChunkReader can decode all its columns, and any batch of its rows is small.
bool is_flat_and_narrow(const parquet::FileMetaData& file, const Schema& schema) {
  constexpr int64_t kNarrowRow = 2048;
  for (int group = 0; group < file.num_row_groups(); ++group) {
    if (file.RowGroup(group)->total_byte_size() >
        kNarrowRow * std::max(file.RowGroup(group)->num_rows(), kBatchRows)) {
      return false;
    }
  }
  return std::ranges::none_of(schema.fields, [](const Field& field) { return field.type > Type::text; });
}

}  // namespace

// This hashes each entry of a dictionary once, where Arrow would copy the text of every row.
void ParquetReader::read_flat(const ParquetSource& source, const Path& path, const DataFile& file,
                              const Visitor& visit) {
  const parquet::FileMetaData& metadata = *source.metadata;
  const std::vector<Field>& fields = batch_.schema().fields;
  std::vector<ChunkReader> chunks(fields.size());
  int next_group = 0;
  int64_t first = 0;
  int64_t rows = 0;  // of the group
  for (const FilePart& part : file.parts) {
    for (int64_t left = part.rows; left > 0;) {
      for (; first == rows; first = 0, rows = metadata.RowGroup(next_group++)->num_rows()) {
        if (next_group == metadata.num_row_groups()) throw catalog_mismatch(path);
        for (size_t column = 0; column < fields.size(); ++column) {
          chunks[column].open(source, next_group, fields[column].name);
        }
      }
      const int64_t count = std::min({left, rows - first, kBatchRows});
      if (batch_.dictionary_memory() > memory_) batch_.renew_dictionaries();
      batch_.reset(static_cast<size_t>(count));
      for (size_t column = 0; column < fields.size(); ++column) {
        chunks[column].fill(first, batch_.records(), batch_[column]);
      }
      visit(batch_, part.log);
      first += count;
      left -= count;
    }
  }
  if (first < rows || next_group < metadata.num_row_groups()) throw catalog_mismatch(path);
}

void ParquetReader::read(const Path& path, const DataFile& file, const Visitor& visit) {
  // Verify first: a rewrite would give damaged rows a valid new checksum.
  if (const std::string damage = verify_file(path, file); !damage.empty()) {
    throw failure(fmt::format("{} is damaged: {}", path.string(), damage)).hint("run `logsmelt repair`");
  }
  with_parquet(path, [&](const ParquetSource& source) {
    if (is_flat_and_narrow(*source.metadata, batch_.schema())) {
      read_flat(source, path, file, visit);
    } else {
      read_with_arrow(source, path, file, visit);
    }
  });
}

void ParquetReader::read_with_arrow(const ParquetSource& source, const Path& path, const DataFile& file,
                                    const Visitor& visit) {
  BoundedBatches batches(source, batch_.schema(), std::min(memory_ / 4, kBatchBytes));
  std::shared_ptr<arrow::RecordBatch> rows;
  for (const FilePart& part : file.parts) {
    for (int64_t left = part.rows; left > 0;) {
      if (!rows || rows->num_rows() == 0) rows = batches.next();
      if (!rows) throw catalog_mismatch(path);
      const int64_t count = std::min(left, rows->num_rows());
      if (batch_.dictionary_memory() > memory_) batch_.renew_dictionaries();
      fill(*rows->Slice(0, count), batch_, path);
      visit(batch_, part.log);
      rows = rows->Slice(count);
      left -= count;
    }
  }
  if ((rows && rows->num_rows() > 0) || batches.next()) throw catalog_mismatch(path);
}

}  // namespace logsmelt::lake
