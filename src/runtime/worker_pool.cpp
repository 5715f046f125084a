#include "runtime/worker_pool.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

#include "detect/live/live_detector.h"

namespace logsmelt::runtime {

void WorkerPool::run(const Read& read) {
  // Each worker writes its own files, so fewer workers make fewer small files.
  constexpr uint64_t kBytesPerWorker = uint64_t{8} << 20;
  const size_t count =
      std::min<uint64_t>(options_.size, 1 + (read.bytes.value_or(UINT64_MAX) / kBytesPerWorker));
  while (workers_.size() < count) {
    workers_.push_back(std::make_unique<Worker>(pipeline_, options_.engine, options_.outputs,
                                                options_.detector, options_.counter));
  }
  for (Output* output : options_.outputs) output->begin();
  if (options_.detector != nullptr) options_.detector->begin();

  has_unflushed_ |= read.is_partial;
  std::atomic<bool> has_failed = false;
  std::exception_ptr first_failure;
  const auto work = [&](Worker* worker) {
    try {
      read.task(*worker);
      if (!has_failed && !read.is_partial) worker->flush();
    } catch (...) {
      if (!has_failed.exchange(true)) first_failure = std::current_exception();
      read.cancel();
      for (Output* output : options_.outputs) output->cancel();
      if (options_.detector != nullptr) options_.detector->cancel();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (size_t index = 1; index < count; ++index) threads.emplace_back(work, workers_[index].get());
    work(workers_.front().get());
  }
  if (!first_failure) return;
  clear();  // their writers still hold rows of this read
  std::rethrow_exception(first_failure);
}

void WorkerPool::flush() {
  if (!has_unflushed_) return;
  for (const auto& worker : workers_) worker->flush();
  has_unflushed_ = false;
}

void WorkerPool::drop_unflushed() {
  if (std::exchange(has_unflushed_, false)) clear();
}

Uncommitted WorkerPool::take_uncommitted() {
  Uncommitted all;
  for (const auto& worker : workers_) {
    const Uncommitted own = std::exchange(worker->uncommitted_, {});
    for (const auto& [log, ledger] : own.ledgers) all.ledgers[log] += ledger;
    all.busy = std::max(all.busy, own.busy);
    all.requests += own.requests;
  }
  return all;
}

}  // namespace logsmelt::runtime
