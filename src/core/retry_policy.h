#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "core/time.h"

namespace logsmelt {

// How a client waits for a server that does not answer. The functions are called on any thread.
struct RetryPolicy {
  std::optional<Millis> longest{};  // if not set, there is no timeout
  std::function<bool()> should_stop;
  std::function<void(std::string_view)> warn;
  std::function<void(std::string_view)> note;
};

}  // namespace logsmelt
