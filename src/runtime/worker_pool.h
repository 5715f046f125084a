#pragma once

#include <functional>

#include "runtime/worker.h"

namespace logsmelt::runtime {

// Records that a source has ready, to be read by any number of threads.
struct Read {
  std::optional<uint64_t> bytes{};  // roughly, if known. A small read gets few workers
  // Runs on each worker's thread. It gives the worker chunks until there are none left.
  std::function<void(Worker& worker)> task;
  // One task has failed, and the others should return soon. It is called on that task's thread.
  std::function<void()> cancel;
  // Whether more reads follow before the commit. The writers then stay open, so small reads share their
  // files.
  bool is_partial = false;
};

class WorkerPool {
 public:
  struct Options {
    size_t size = 1;
    engine::EngineOptions engine;
    std::vector<Output*> outputs;
    detect::LiveDetector* detector = nullptr;
    std::optional<RequestCounter> counter{};  // each worker gets a copy
  };

  WorkerPool(const engine::Pipeline& pipeline, Options options)
      : pipeline_(pipeline), options_(std::move(options)) {}

  // The caller's thread is one of the workers. Throws the first failure of any of them.
  void run(const Read& read);
  // Ends the partial reads.
  void flush();
  // Drops the rows of the partial reads.
  void drop_unflushed();
  // The time is that of the busiest worker.
  Uncommitted take_uncommitted();
  // Frees the workers' memory.
  void clear() { workers_.clear(); }

 private:
  const engine::Pipeline& pipeline_;
  Options options_;
  std::vector<std::unique_ptr<Worker>> workers_;
  bool has_unflushed_ = false;
};

}  // namespace logsmelt::runtime
