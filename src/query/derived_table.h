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

  // Writes the first `rows` rows as a row group.
  void write(std::span<const Column> columns, size_t rows) {
    while (rows_.size() < rows) rows_.push_back(static_cast<Row>(rows_.size()));
    parquet_.write_row_group(columns, std::span(rows_).first(rows), chunks_);
  }

  void finish() {
    parquet_.close("UTC", true);
    file_.finish();
  }

 private:
  DerivedFile file_;
  lake::ParquetFile parquet_;
  lake::ChunkWriter chunks_;
  Buffer<Row> rows_;
};

}  // namespace logsmelt::query
