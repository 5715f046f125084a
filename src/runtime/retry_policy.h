#pragma once

#include "core/retry_policy.h"
#include "runtime/run.h"

namespace logsmelt::runtime {

// A run that follows waits for a server until it is stopped. Any other gives up after `timeout`.
inline RetryPolicy retry_policy(const Run& run, Millis timeout) {
  return {.longest = run.follows() ? std::nullopt : std::optional(timeout),
          .should_stop = [&run] { return run.should_stop(); },
          .warn = std::bind_front(&Reporter::warn, &run.reporter),
          .note = std::bind_front(&Reporter::note, &run.reporter)};
}

}  // namespace logsmelt::runtime
