#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "core/time.h"
#include "net/http/metrics.h"
#include "runtime/metrics/source_labels.h"

namespace logsmelt::runtime {

struct BatchMetrics;

// How far behind each source is. The lag is computed for each scrape, so it grows while the runner is stuck.
// It is thread-safe.
class SourceMetrics final : public net::MetricSet {
 public:
  // Bytes that have yet to be committed, by Checkpoint::source.
  using Backlog = std::map<std::string, uint64_t>;

  void use(SourceLabels labels);
  // A source that can measure its backlog calls this before the run. `measure` is called on the server's
  // thread, for as long as /metrics is served.
  void watch_backlog(std::function<Backlog()> measure);
  // `source` is the checkpoint's, and `newest` is the time of the batch's newest record.
  void add(const std::string& source, const BatchMetrics& batch, Millis newest);

  void write(net::Exposition& out) const override;

 private:
  struct State {
    uint64_t records = 0;
    std::optional<Millis> newest{};
    std::optional<int64_t> lag_records{};
    uint64_t lag_bytes = 0;
  };
  using States = std::map<std::string, State>;

  State& state_of(const std::string& source, States& states) const;

  mutable std::mutex mutex_;
  Millis started_at_ = now();
  SourceLabels labels_;
  std::function<Backlog()> measure_;
  States states_;
};

}  // namespace logsmelt::runtime
