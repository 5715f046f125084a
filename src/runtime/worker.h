#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "detect/live/ban_marker.h"
#include "engine/engine.h"
#include "runtime/metrics/request_counter.h"
#include "runtime/output.h"

namespace logsmelt::runtime {

// What the workers have done since the last commit.
struct Uncommitted {
  std::map<lake::LogId, Ledger> ledgers;
  std::chrono::steady_clock::duration busy{};
  RequestCounts requests{};
};

// One thread's engine, and its writer for each output.
class Worker {
 public:
  // `detector` may be null. `counter` is empty if /metrics is not served.
  Worker(const engine::Pipeline& pipeline, const engine::EngineOptions& options,
         std::span<Output* const> outputs, detect::LiveDetector* detector,
         std::optional<RequestCounter> counter);

  // Runs the engine on the chunk, and writes the rows to every output. False if it is a retry that failed.
  bool process(const Chunk& chunk);

 private:
  friend class WorkerPool;

  void write(std::span<const Batch> tables, const Chunk& chunk, Ledger& ledger);
  void flush();

  engine::Engine engine_;
  std::optional<detect::BanMarker> ban_marker_;
  std::vector<std::unique_ptr<OutputWriter>> writers_;
  std::optional<RequestCounter> counter_;
  Uncommitted uncommitted_;
};

}  // namespace logsmelt::runtime
