#pragma once

#include <string>

#include "core/file.h"

namespace logsmelt::server {

// The body of /api/alerts.
std::string describe_alerts(const Path& lake);

}  // namespace logsmelt::server
