#pragma once

#include <map>
#include <mutex>

#include "net/http/metrics.h"
#include "runtime/metrics/host_ranking.h"
#include "runtime/metrics/request_counts.h"

namespace logsmelt::runtime {

struct Config;

// The committed requests of a run, by host, status class and kind of client, and their durations. It is
// thread-safe.
class RequestMetrics final : public net::MetricSet {
 public:
  // The config is now in force. A host keeps its counts for as long as it has a label.
  void use(const Config& config);
  void add(const RequestCounts& counts);
  [[nodiscard]] bool has_label(const std::string& host) const;

  void write(net::Exposition& out) const override;

 private:
  void write_requests(net::Exposition& out) const;
  void write_durations(net::Exposition& out) const;

  mutable std::mutex mutex_;
  bool has_requests_ = false;
  bool has_clients_ = false;
  bool has_durations_ = false;
  std::vector<std::string> fixed_;  // the hosts that need no place in the ranking
  HostRanking ranking_;
  std::map<std::string, HostCounts> hosts_;
  uint64_t late_ = 0;
};

}  // namespace logsmelt::runtime
