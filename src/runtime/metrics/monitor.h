#pragma once

#include <optional>

#include "runtime/config.h"
#include "runtime/metrics/classic_keys.h"
#include "runtime/output.h"
#include "runtime/run.h"

namespace logsmelt::runtime {

// Publishes each batch's metrics to Prometheus and, if the config asks for it, to Redis.
class Monitor {
 public:
  Monitor(Run& run, const Config& config);

  // Makes the series of a run, so that they exist before its first batch.
  static void start(Run& run, const Config& config);
  static void add_failed_round(Run& run);

  void add(const Transaction& transaction);

 private:
  Run& run_;
  net::Metrics& metrics_;
  std::optional<ClassicKeys> keys_;
};

}  // namespace logsmelt::runtime
