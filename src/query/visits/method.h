#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lake/lake.h"

namespace logsmelt::query {

// How many days before a visit count as evidence about it. Later days do not, so that old figures stay put.
constexpr Day kHistoryDays = 14;

// The lake's settings for visits.
struct VisitMethod {
  explicit VisitMethod(const lake::Snapshot& snapshot);

  Millis gap;
  // Each is unset if it is to be learned from the traffic.
  std::optional<bool> site_has_assets;
  std::optional<bool> is_proxied;
  // Patterns, which may be empty.
  std::string always_pages;
  std::string never_pages;
  std::vector<std::string> page_keys;
  std::string fingerprint;  // changes whenever the same rows could get other visits
};

using DayFingerprints = std::map<Day, std::string>;

// Changes whenever the kind of a visit on that day could change.
DayFingerprints visit_fingerprints(const lake::Snapshot& snapshot, const lake::FileFilter& days);

}  // namespace logsmelt::query
