#pragma once

#include "runtime/output.h"

namespace logsmelt::alerts {

std::unique_ptr<runtime::Observer> observe(runtime::Run& run, const Path& pipeline_file);
void validate_alerts(const runtime::Config& config);

// The sections [[alert]] and [webhook.NAME].
inline constexpr runtime::OutputKind kAlerts{.observe = observe,
                                             .section = {.name = "alert", .validate = validate_alerts}};

}  // namespace logsmelt::alerts
