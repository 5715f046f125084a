#include "lake/writer/table_writer.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "lake/disk.h"
#include "lake/parquet/chunk_writer.h"
#include "lake/parquet/reader.h"

namespace logsmelt::lake {

TableWriter::TableWriter(Staging& staging, const Schema& schema, Zone zone, WriterLimits limits)
    : staging_(staging),
      schema_(schema),
      limits_(limits),
      buffer_(std::move(zone)),
      days_(staging, schema, limits, true),
      spilled_(staging, schema, limits, false),
      chunks_(std::make_unique<ChunkWriter>()) {
  ensure(limits.open_files > 1);
}

TableWriter::~TableWriter() = default;

void TableWriter::add(const Batch& batch, LogId log) {
  constexpr size_t kRowGroupRows = size_t{1} << 20;
  if (!buffer_.accepts(batch)) flush();
  if (batch.rows() > 0) buffer_.add(batch, log);
  if (buffer_.largest_day() >= kRowGroupRows || memory() > limits_.memory) flush();
}

void TableWriter::flush(bool is_last) {
  const size_t days = buffer_.days().size();
  const bool is_scattered = !spilled_.empty() || (!is_last && buffer_.day_changes() > 2 * days);
  if (days > limits_.open_files && is_scattered) {
    spill();
  } else {
    for (const auto& [day, rows] : buffer_.days()) days_.write(day, buffer_, rows, *chunks_);
  }
  buffer_.clear();
}

void TableWriter::spill() {
  std::map<Day, GroupRows> buckets;
  for (const auto& [day, rows] : buffer_.days()) {
    buckets[static_cast<Day>(static_cast<uint32_t>(day) / stride_ % limits_.open_files)].add(rows);
  }
  for (const auto& [bucket, rows] : buckets) spilled_.write(bucket, buffer_, rows, *chunks_);
}

std::vector<DataFile> TableWriter::finish() {
  flush(true);
  std::vector<DataFile> files = days_.finish();
  if (!spilled_.empty()) files.append_range(finish_spilled());
  return files;
}

std::vector<DataFile> TableWriter::finish_spilled() {
  std::vector<DataFile> buckets = spilled_.finish();
  std::ranges::stable_sort(buckets, {}, &DataFile::day);
  const uint64_t stride = std::exchange(stride_, stride_ * limits_.open_files);
  std::vector<DataFile> files;
  for (auto bucket = buckets.begin(); bucket != buckets.end();) {
    {
      ParquetReader reader(schema_, limits_.memory / 2);
      for (const Day number = bucket->day; bucket != buckets.end() && bucket->day == number; ++bucket) {
        const Path path = staging_.path_of(bucket->name);
        reader.read(path, *bucket, [&](const Batch& batch, LogId log) { add(batch, log); });
        disk::remove(path);
      }
    }
    files.append_range(finish());
  }
  stride_ = stride;
  return files;
}

std::vector<DataFile> write_batch(Staging& staging, const Batch& batch, const Zone& zone, LogId log) {
  TableWriter writer(staging, batch.schema(), zone, {.memory = SIZE_MAX, .open_files = 4});
  writer.add(batch, log);
  return writer.finish();
}

}  // namespace logsmelt::lake
