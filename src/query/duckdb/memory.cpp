// The part of DuckDb that keeps it within the memory limit.
#include <fmt/format.h>

#include <algorithm>

#include "query/duckdb/database.h"
#include "query/duckdb/errors.h"

namespace logsmelt::query {
namespace {

constexpr uint64_t kMebibyte = uint64_t{1} << 20;
constexpr uint64_t kProgramMemory = 80 * kMebibyte;  // before any row is read
constexpr uint64_t kLeastBuffers = 24 * kMebibyte;
// Every join and aggregate that spills keeps some pages in memory, and some reports have many.
constexpr uint64_t kBuffersToSpill = 256 * kMebibyte;

}  // namespace

// DuckDB's limit covers only its buffers, and it allocates about half as much again beside them.
void DuckDb::limit(uint64_t memory, size_t threads) {
  buffers_ = std::max((memory - std::min(memory, kProgramMemory)) / 3 * 2, kLeastBuffers);
  threads_ = threads;
  exceeds_limit_ = false;
  execute(limits_sql());
}

std::string DuckDb::limits_sql() const {
  return fmt::format("SET threads = {}; SET memory_limit = '{}KiB'", threads_, buffers_ / 1024);
}

bool DuckDb::prepare_retry(std::string_view error) {
  if (buffers_ == 0 || DuckDbError::parse(error).type != "Out of Memory") return false;
  if (threads_ > 1) {
    threads_ = 1;
  } else if (buffers_ < kBuffersToSpill || !exceeds_limit_) {
    // Three quarters of the limit is enough for some queries that cannot spill.
    const uint64_t share = exceeds_limit_ ? 0 : (kProgramMemory + (buffers_ / 2 * 3)) / 4 * 3;
    buffers_ = std::max({buffers_, share, std::min(2 * buffers_, kBuffersToSpill)});
    exceeds_limit_ = true;
  } else {
    return false;
  }
  execute(limits_sql());
  return true;
}

}  // namespace logsmelt::query
