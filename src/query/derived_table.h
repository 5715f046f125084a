#pragma once

#include <span>

#include "lake/parquet/chunk_writer.h"
#include "lake/parquet/file.h"
#include "query/derived_files.h"

namespace logsmelt::query {

// A derived file in Parquet's format.
class DerivedTable {
 public:
  DerivedTable(Path file, const Schema& schema)
      : file_(std::move(file)), parquet_(file_.unfinished(), schema, lake::ParquetFlavor::standard) {}

  // Writes the columns, which have `rows` rows, as a row group.
  void write(std::span<const Column> columns, size_t rows) {
    parquet_.write_row_group(rows, [&](size_t index, Column& to) { to = columns[index]; }, chunks_);
  }

  void finish() {
    parquet_.close("UTC", true);
    file_.finish();
  }

 private:
  DerivedFile file_;
  lake::ParquetFile parquet_;
  lake::ChunkWriter chunks_;
};

}  // namespace logsmelt::query
