#pragma once

#include <memory>
#include <optional>

#include "runtime/metrics/batch_metrics.h"
#include "runtime/source.h"

namespace logsmelt::runtime {

// Follows the progress of a run, and takes no rows. Unlike an output, it lasts through reloads and outages.
// Only the runner's thread calls it, so no call but finish() may wait for anything.
class Observer {
 public:
  virtual ~Observer() = default;

  // Throws if it cannot run with this config.
  virtual void validate(const Config& config) const = 0;
  // The part of run.memory that it needs.
  [[nodiscard]] virtual uint64_t memory(const Config& config) const = 0;
  // The config is now in force.
  virtual void use(std::shared_ptr<const Config> config) = 0;

  virtual void committed(const BatchMetrics& batch) = 0;
  // `state` is not set if the round has failed.
  virtual void end_round(Millis began, std::optional<Source::State> state) = 0;
  // The source has ended or failed, and the outputs have finished.
  virtual void finish() = 0;
};

}  // namespace logsmelt::runtime
