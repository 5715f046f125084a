#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/ledger.h"
#include "net/http/exposition.h"
#include "net/http/server.h"

namespace logsmelt::net {

// Metrics that keep their own state, because they have several labels or are computed for each scrape.
class MetricSet {
 public:
  virtual ~MetricSet() = default;

  // Called on the server's thread.
  virtual void write(Exposition& out) const = 0;
};

// A registry of Prometheus metrics. It is thread-safe.
class Metrics {
 public:
  // `metric` must outlive the registry. `label` is the value of the metric's label. After a thousand
  // values, new ones share kOtherLabel.
  void add(const Metric& metric, double amount, std::string_view label = {});
  void set(const Metric& metric, double value, std::string_view label = {});
  // Adds the counts of records that have been stored or delivered.
  void add(const Ledger& ledger);
  // `set` must last for as long as the registry is served.
  void attach(const MetricSet& set);

  // A server calls this before the run begins. Metrics that cost time are kept only then.
  void mark_served() { is_served_ = true; }
  [[nodiscard]] bool is_served() const { return is_served_; }

  // Serves GET /metrics and /healthz. Any other path gets 404.
  [[nodiscard]] HttpResponse handle(const HttpRequest& request) const;

 private:
  struct Family {
    const Metric* metric = nullptr;
    std::map<std::string, double, std::less<>> values;
  };

  double& value_of(const Metric& metric, std::string_view label);
  void write_families(Exposition& out) const;

  mutable std::mutex mutex_;
  std::map<std::string_view, Family> families_;
  std::vector<const MetricSet*> sets_;
  std::atomic<bool> is_served_ = false;
};

}  // namespace logsmelt::net
