#pragma once

#include <memory>
#include <span>

#include "core/batch.h"
#include "runtime/checkpoint.h"
#include "runtime/chunk.h"
#include "runtime/config.h"
#include "runtime/metrics/batch_metrics.h"
#include "runtime/metrics/request_counts.h"
#include "runtime/settings/budget.h"

namespace logsmelt::runtime {

struct Run;
class Observer;
class Source;

// One worker's end of an output. Only that worker calls it.
class OutputWriter {
 public:
  virtual ~OutputWriter() = default;

  // Masked rows from part of the chunk: one batch for each of the pipeline's tables. `ledger` already counts
  // them, so a writer that leaves rows out corrects it.
  virtual void write(std::span<const Batch> tables, const Chunk& chunk, Ledger& ledger) = 0;
  // If the last write() left out rows of the first table, and corrected the ledger: the rows that it took.
  [[nodiscard]] virtual const Batch* remaining_records() const { return nullptr; }
  // Every chunk ends in this call on some writer, so an output can restore the input's order.
  virtual void end_chunk(uint64_t /*index*/) {}
  // The read has ended.
  virtual void flush() {}
};

// What the outputs are asked to commit.
struct Transaction {
  Checkpoint checkpoint;
  BatchMetrics metrics;
  RequestCounts requests{};
  Ledger::Counts sent{};  // each sink adds what it has delivered, by destination
};

// Where rows go. An output lasts as long as one version of the pipeline. tests/contracts holds every output
// to losing nothing under kills. Except for cancel(), only the runner's thread calls it.
class Output {
 public:
  virtual ~Output() = default;

  // The columns of the request table that it reads, unless it reads all. The others need not be filled or
  // masked.
  [[nodiscard]] virtual std::optional<std::vector<std::string>> request_columns() const {
    return std::nullopt;
  }
  // A worker keeps its writer from one read to the next.
  virtual std::unique_ptr<OutputWriter> open_writer() = 0;
  // A read begins, and chunk numbers start again from 0.
  virtual void begin() {}
  // A worker has failed, so no writer may go on waiting for its chunk.
  virtual void cancel() {}

  // All outputs prepare, and then all commit, the lake first. The lake's commit moves the source's position,
  // so an output that keeps no position of its own must make its rows safe in prepare().
  virtual void prepare(Transaction& /*transaction*/) {}
  // False if another writer has moved the position since it was read.
  virtual bool commit(Transaction& /*transaction*/) { return true; }
  // Drops what was written since the last commit, as far as it can.
  virtual void rollback() {}
  // The source has ended, and all was committed.
  virtual void finish() {}
};

struct OutputContext {
  Run& run;
  const Config& config;
  const Budget& budget;
  Source& source;
  std::span<const std::string> added_sinks{};  // by a reload, which is refused if one cannot be used
};

struct OutputKind {
  // Where this run would send rows, by name. Throws if it cannot. It is null for the lake.
  std::vector<std::string> (*sinks)(const Config& config, const Run& run, const Source& source) = nullptr;
  // Not called if `sinks` gave none. Returns null if there is nothing to do.
  std::unique_ptr<Output> (*open)(const OutputContext& context) = nullptr;
  // In place of `open`, for a kind that takes no rows. It is called once, if the run has a pipeline file, and
  // may return null.
  std::unique_ptr<Observer> (*observe)(Run& run, const Path& pipeline_file) = nullptr;
  ComponentSection section{};
};

}  // namespace logsmelt::runtime
