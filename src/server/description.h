#pragma once

#include <map>
#include <optional>
#include <string>

#include "lake/lake.h"

// The response bodies of /api/lake, /api/reports and /api/range.
namespace logsmelt::server {

// What only a running server says. A page that is meant to be shared leaves out the lake's path.
struct Serving {
  std::optional<std::string> path{};
  std::optional<std::string> collector{};  // the URL at which it takes uploads
};

std::string describe_lake(const lake::Snapshot& snapshot, const Serving& serving);
std::string describe_reports(const lake::Snapshot& snapshot);
std::string describe_range(const lake::Snapshot& snapshot, const query::Options& options);

}  // namespace logsmelt::server
