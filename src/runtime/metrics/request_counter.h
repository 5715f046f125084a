#pragma once

#include <optional>

#include "core/batch.h"
#include "runtime/config.h"
#include "runtime/metrics/request_counts.h"

namespace logsmelt::runtime {

class RequestMetrics;

// Where a pipeline's first table has the columns that the metrics need. Any may be missing.
struct RequestColumns {
  explicit RequestColumns(const Schema& schema);

  std::optional<size_t> status;  // without it, the rows are not requests
  std::optional<size_t> host;
  std::optional<size_t> is_bot;
  std::optional<size_t> bot_category;
  std::optional<size_t> request_time;
};

// Counts one worker's masked rows until they are committed. It looks at a host's text once in each commit.
class RequestCounter {
 public:
  RequestCounter(const Config& config, const RequestMetrics& metrics);

  // `records` is what the outputs took of the first of `tables`.
  void add(const Batch& records, std::span<const Batch> tables);
  RequestCounts take();

 private:
  struct Slot {
    HostCounts* counts = nullptr;
    uint64_t generation = 0;  // `counts` is valid only in this one
  };

  void note_newest(const Batch& batch);
  void count_requests(const Batch& batch, const Column& statuses);
  HostCounts& counts_of(const Column* hosts, Row row);
  size_t client_of(const Column& is_bot, const Column* categories, Row row);
  void fold_rare_hosts();

  const Config& config_;
  const RequestMetrics& metrics_;
  RequestColumns columns_;
  RequestCounts counts_;
  uint64_t generation_ = 1;
  Slot no_host_;
  Memo<Slot> slots_{Slot()};
  Memo<uint8_t> clients_{0};
};

}  // namespace logsmelt::runtime
