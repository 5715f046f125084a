#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace logsmelt {

// Calls `task(index, worker)` for each index below `count`, on at most `workers` threads. The caller's thread
// is worker 0. After a task has thrown, no other begins, and one of the exceptions is thrown again.
void run_tasks(size_t count, size_t workers, auto task) {
  std::atomic<size_t> next = 0;
  const auto work = [&](size_t worker) {
    try {
      for (size_t index = next++; index < count; index = next++) task(index, worker);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min(workers, count)) {
    others.push_back(std::async(std::launch::async, work, others.size() + 1));
  }
  work(0);
  for (auto& other : others) other.get();
}

}  // namespace logsmelt
