#pragma once

#include <map>
#include <vector>

#include "lake/parquet/file.h"
#include "lake/staging.h"
#include "lake/writer/row_buffer.h"

namespace logsmelt::lake {

struct WriterLimits {
  size_t memory;      // for rows that are buffered before they are written
  size_t open_files;  // for one table
};

// Staged files of one table that are still growing: at most one for each day.
class OpenFiles {
 public:
  // If `durable` is false, the files are spill files, which are read back and never committed.
  OpenFiles(Staging& staging, const Schema& schema, WriterLimits limits, bool durable)
      : staging_(staging), schema_(schema), limits_(limits), durable_(durable) {}

  // Adds one row group to that day's file.
  void write(Day day, const RowBuffer& buffer, const GroupRows& rows, ChunkWriter& chunks);
  // Closes all files, and returns those created since the last call.
  std::vector<DataFile> finish();
  [[nodiscard]] bool empty() const { return open_.empty() && closed_.empty(); }

 private:
  struct Open {
    DataFile entry;
    std::unique_ptr<ParquetFile> file;
    uint64_t last_use = 0;
    size_t row_groups = 0;
  };

  Open& file_for(Day day);
  void close(Day day);

  Staging& staging_;
  const Schema& schema_;
  WriterLimits limits_;
  bool durable_;
  std::map<Day, Open> open_;
  std::vector<DataFile> closed_;
  uint64_t uses_ = 0;
  size_t row_groups_ = 0;
};

}  // namespace logsmelt::lake
