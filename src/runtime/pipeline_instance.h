#pragma once

#include <memory>
#include <optional>

#include "runtime/metrics/monitor.h"
#include "runtime/observer.h"
#include "runtime/source.h"
#include "runtime/worker_pool.h"

namespace logsmelt::runtime {

// One version of the pipeline with its workers and outputs. Every source reads and commits through it.
class PipelineInstance {
 public:
  struct Parts {
    std::vector<std::unique_ptr<Output>> outputs;  // the lake's first
    WorkerPool::Options workers;
    std::unique_ptr<Monitor> monitor;  // may be null
    bool is_stream = false;
    std::span<const std::unique_ptr<Observer>> observers{};
  };

  PipelineInstance(Run& run, std::shared_ptr<const Config> config, Parts parts);

  [[nodiscard]] const Config& config() const { return *config_; }
  [[nodiscard]] const engine::Pipeline& pipeline() const { return config_->pipeline; }
  // For a run with a lake.
  [[nodiscard]] bool has_sinks() const { return owned_outputs_.size() > 1; }

  // Puts records through the engine and writes them to the outputs. If it throws, it has rolled back.
  void read(const Read& read);
  // Whether any record has been read since the last commit.
  [[nodiscard]] bool has_records() const;
  [[nodiscard]] Ledger uncommitted_of(lake::LogId log) const;

  // Commits what has been read, together with the source's position, and returns its ledger. If another
  // writer has moved the position, it rolls back and returns nothing.
  [[nodiscard]] std::optional<Ledger> commit(Checkpoint checkpoint);
  // Drops what has been read since the last commit, and returns its ledger.
  Ledger rollback();

  // Tells the user something about an input, unless this run has already said it. Only for the runner's
  // thread.
  void note_once(std::string_view text) {
    if (!text.empty() && run_.is_news(text)) run_.reporter.note(text);
  }

  // The source has ended.
  void finish();

 private:
  Transaction begin_transaction(Checkpoint checkpoint);
  void record(Transaction& transaction);

  Run& run_;
  std::shared_ptr<const Config> config_;
  std::vector<std::unique_ptr<Output>> owned_outputs_;
  std::vector<Output*> outputs_;
  std::unique_ptr<Monitor> monitor_;
  bool is_stream_;
  std::span<const std::unique_ptr<Observer>> observers_;
  WorkerPool pool_;
  Uncommitted uncommitted_;
};

}  // namespace logsmelt::runtime
