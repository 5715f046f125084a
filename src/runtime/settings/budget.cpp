#include "runtime/settings/budget.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace logsmelt::runtime {
namespace {

constexpr uint64_t kMegabyte = uint64_t{1} << 20;
// Code, libraries and an IP library. How many of their pages are resident varies with the page cache.
constexpr uint64_t kFixedCost = 64 * kMegabyte;
constexpr uint64_t kLeastPerWorker = 40 * kMegabyte;
constexpr uint64_t kDefaultPerWorker = 128 * kMegabyte;

uint64_t machine_memory() {
  auto memory = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  const auto limit_by = [&](const Path& file) {
    if (uint64_t limit = 0; std::ifstream(file) >> limit) memory = std::min(memory, limit);
  };
  limit_by("/sys/fs/cgroup/memory.max");
  limit_by("/sys/fs/cgroup/memory/memory.limit_in_bytes");
  // Outside a container, as under systemd, the limit is on the process's own group or one above it.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (Path group = line.substr(4); !group.empty(); group = group.parent_path()) {
      limit_by("/sys/fs/cgroup" / group / "memory.max");
    }
  }
  return memory;
}

size_t usable_cores() {
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<size_t>(CPU_COUNT(&cores)) : 1;
}

size_t per_worker(const Budget& budget) {
  return (budget.memory - kFixedCost) / (budget.workers + budget.helpers);
}

}  // namespace

Budget Budget::of(const RunSettings& settings, size_t helpers) {
  const size_t threads = settings.threads.value_or(usable_cores());
  const uint64_t wanted = std::max<uint64_t>(std::min(threads, usable_cores()), 4) * kDefaultPerWorker;
  const uint64_t memory =
      std::max(settings.memory.value_or(std::min(wanted, machine_memory() / 4)), kLeastMemory);
  const size_t shares = 1 + ((memory - kLeastMemory) / kLeastPerWorker);
  const size_t most = shares > helpers ? shares - helpers : 1;
  return {.memory = memory, .workers = std::min(threads, most), .helpers = helpers};
}

// The rest of a worker's share is for tables that double, and for Parquet's own copies. The caps keep
// offsets within 32 bits.
size_t Budget::engine_memory() const {
  return std::min(per_worker(*this) / 5, 512 * kMegabyte);
}

size_t Budget::output_memory() const {
  return std::min(per_worker(*this) / 4, 512 * kMegabyte);
}

lake::WriterLimits Budget::writer_limits() const {
  constexpr size_t kInAll = 128;
  return {.memory = output_memory(), .open_files = std::clamp<size_t>(kInAll / workers, 4, 64)};
}

lake::WriterLimits maintenance_limits(RunSettings settings) {
  settings.threads = 1;
  return Budget::of(settings).writer_limits();
}

}  // namespace logsmelt::runtime
