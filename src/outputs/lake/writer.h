#pragma once

#include <deque>

#include "lake/writer/table_writer.h"
#include "outputs/lake/row_filter.h"
#include "runtime/output.h"

namespace logsmelt::outputs {

// Writes one worker's rows to staged Parquet files, by table and day.
class LakeWriter final : public runtime::OutputWriter {
 public:
  // Gets the files, closed and synced, on the worker's thread.
  using FilesHandler = std::function<void(std::vector<lake::DataFile> files)>;

  // With no staging, rows are counted and then dropped.
  LakeWriter(lake::Staging* staging, Zone zone, lake::WriterLimits limits, std::optional<size_t> error_table,
             const RowFilter& filter, FilesHandler on_files)
      : staging_(staging),
        zone_(std::move(zone)),
        limits_(limits),
        error_table_(error_table),
        filter_(filter),
        on_files_(std::move(on_files)) {}

  void write(std::span<const Batch> tables, const runtime::Chunk& chunk, Ledger& ledger) override;
  [[nodiscard]] const Batch* remaining_records() const override {
    return remaining_ ? &*remaining_ : nullptr;
  }
  void flush() override;

 private:
  struct Table {
    Schema schema;  // of its files
    std::unique_ptr<lake::TableWriter> writer;
  };

  void add(size_t table, const Batch& batch, lake::LogId log);
  void limit_memory();

  lake::Staging* staging_;
  Zone zone_;
  lake::WriterLimits limits_;
  std::optional<size_t> error_table_;  // its rows count as kept records, like those of the first table
  const RowFilter& filter_;
  FilesHandler on_files_;
  std::deque<Table> tables_;
  std::optional<Batch> remaining_;
};

}  // namespace logsmelt::outputs
