#pragma once

#include <functional>
#include <optional>

#include "core/batch.h"
#include "lake/entries.h"
#include "lake/parquet/chunk_reader.h"

namespace logsmelt::lake {

// The rows in each row group. Throws unless there are `rows` in all.
std::vector<uint32_t> row_group_sizes(const Path& path, int64_t rows);

// Reads selected columns and rows of the lake's files, and decodes as little else as possible. The schema
// must begin with the table's timestamp and have no lists or maps. A column that a file lacks is NULL.
class ColumnScan {
 public:
  using Visitor = std::function<void(Batch& batch)>;

  // Says which values of the last column, a text, are wanted. The others may be left NULL, which saves
  // hashing them.
  struct Wanted {
    std::function<void(const Batch& batch, Buffer<uint8_t>& flags)> rows{};  // sees the other columns
    std::string_view prefix{};  // a value with this is wanted in any row
  };

  // `memory` limits the dictionaries, which are kept across batches and files. A text that does not `repeat`
  // is not hashed. Its codes are those of the row group, if that has a dictionary.
  ColumnScan(const Schema& schema, size_t memory, std::optional<Wanted> wanted = {});

  // Visits the rows in `span`. `choose` sees their first two columns, and may drop rows before the other
  // columns are read.
  void read(const Path& path, TimeSpan span, const Visitor& visit, const Visitor& choose = {});
  // Visits every row of one row group, in order.
  void read_group(const Path& path, int group, const Visitor& visit);

  // `action` is called when the dictionaries are about to be replaced.
  void before_renewal(std::function<void()> action) { before_renewal_ = std::move(action); }

 private:
  void read(const ParquetSource& file, int number, TimeSpan span, const Visitor& visit,
            const Visitor& choose);

  Batch batch_;
  std::vector<ChunkReader> chunks_;
  size_t memory_;
  std::optional<Wanted> wanted_;
  std::function<void()> before_renewal_;
};

}  // namespace logsmelt::lake
