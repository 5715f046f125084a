#pragma once

#include <optional>

#include "alerts/alert.h"
#include "runtime/config.h"

namespace logsmelt::alerts {

// For `check`: runs each alert's query once, on `lake` or else on empty tables like the pipeline's. Throws
// for the first that fails. Returns notes on those that it could not judge.
std::vector<std::string> try_alerts(const std::vector<Alert>& alerts, const runtime::Config& config,
                                    const std::optional<Path>& lake);

}  // namespace logsmelt::alerts
