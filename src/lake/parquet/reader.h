#pragma once

#include <functional>

#include "core/batch.h"
#include "lake/entries.h"
#include "lake/parquet/source.h"

namespace logsmelt::lake {

// Reads the lake's files back into batches of one schema. A column that a file lacks is NULL.
class ParquetReader {
 public:
  using Visitor = std::function<void(Batch& batch, LogId log)>;

  // `memory` limits the dictionaries, which are kept across batches and files. Long values make
  // batches shorter.
  ParquetReader(const Schema& schema, size_t memory) : batch_(schema), memory_(memory) {}

  // Visits the rows in order. Each batch holds rows of one log. `file.parts` must be filled.
  void read(const Path& path, const DataFile& file, const Visitor& visit);

 private:
  void read_flat(const ParquetSource& source, const Path& path, const DataFile& file, const Visitor& visit);
  void read_with_arrow(const ParquetSource& source, const Path& path, const DataFile& file,
                       const Visitor& visit);

  Batch batch_;
  size_t memory_;
};

}  // namespace logsmelt::lake
