#include "lake/parquet/column_scan.h"

#include <parquet/exception.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <algorithm>
#include <utility>

namespace logsmelt::lake {
namespace {

constexpr size_t kScanRows = 2048;

void keep_within(TimeSpan span, Batch& batch, Buffer<Row>& inside) {
  const Buffer<int64_t>& times = batch[0].integers;
  if (std::ranges::all_of(times, [&](Millis time) { return span.holds(time); })) return;
  inside.clear();
  for (Row row = 0; row < batch.rows(); ++row) {
    if (span.holds(times[row])) inside.push_back(row);
  }
  batch.keep(inside);
}

bool may_overlap(const parquet::RowGroupMetaData& group, TimeSpan span) {
  const auto times = std::dynamic_pointer_cast<parquet::Int64Statistics>(group.ColumnChunk(0)->statistics());
  return !times || !times->HasMinMax() || span.overlaps({.from = times->min(), .until = times->max() + 1});
}

}  // namespace

std::vector<uint32_t> row_group_sizes(const Path& path, int64_t rows) {
  std::vector<uint32_t> sizes;
  with_parquet(path, [&](const ParquetSource& file) {
    for (int number = 0; number < file.metadata->num_row_groups(); ++number) {
      const int64_t size = file.metadata->RowGroup(number)->num_rows();
      if (size < 0 || size > rows) break;
      sizes.push_back(static_cast<uint32_t>(size));
      rows -= size;
    }
    if (rows != 0 || std::ssize(sizes) != file.metadata->num_row_groups()) {
      throw parquet::ParquetException("it does not have the rows that the catalog lists");
    }
  });
  return sizes;
}

ColumnScan::ColumnScan(const Schema& schema, size_t memory, std::optional<Wanted> wanted)
    : batch_(schema), chunks_(schema.fields.size()), memory_(memory), wanted_(std::move(wanted)) {
  // Each ChunkReader knows when to clear these.
  for (size_t column = 0; column < chunks_.size(); ++column) {
    batch_[column].shares_dictionary =
        schema.fields[column].type == Type::text && !schema.fields[column].repeats;
  }
}

void ColumnScan::read(const Path& path, TimeSpan span, const Visitor& visit, const Visitor& choose) {
  with_parquet(path, [&](const ParquetSource& file) {
    for (int number = 0; number < file.metadata->num_row_groups(); ++number) {
      read(file, number, span, visit, choose);
    }
  });
}

void ColumnScan::read_group(const Path& path, int group, const Visitor& visit) {
  with_parquet(path, [&](const ParquetSource& file) { read(file, group, kAllTime, visit, {}); });
}

void ColumnScan::read(const ParquetSource& file, int number, TimeSpan span, const Visitor& visit,
                      const Visitor& choose) {
  const auto group = file.metadata->RowGroup(number);
  if (!may_overlap(*group, span)) return;
  for (size_t column = 0; column < chunks_.size(); ++column) {
    chunks_[column].open(file, number, batch_.schema().fields[column].name);
  }
  Buffer<Row> inside;
  Buffer<uint8_t> flags;
  const int64_t rows = group->num_rows();
  for (int64_t first = 0; first < rows; first += kScanRows) {
    if (batch_.dictionary_memory() > memory_) {
      if (before_renewal_) before_renewal_();
      batch_.renew_dictionaries();
    }
    batch_.reset(std::min(kScanRows, static_cast<size_t>(rows - first)));
    chunks_[0].fill(first, batch_.records(), batch_[0]);
    keep_within(span, batch_, inside);
    for (size_t column = 1; column < chunks_.size(); ++column) {
      if (wanted_ && column + 1 == chunks_.size()) {
        wanted_->rows(batch_, flags);
        chunks_[column].want_only(flags, wanted_->prefix);
      }
      chunks_[column].fill(first, batch_.records(), batch_[column]);
      if (column == 1 && choose) choose(batch_);
    }
    if (batch_.rows() > 0) visit(batch_);
  }
}

}  // namespace logsmelt::lake
