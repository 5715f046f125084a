// Erasing from the Delta tables that a lake has been published to.
#pragma once

#include "core/retry_policy.h"
#include "erase/search.h"
#include "publish/records.h"

namespace logsmelt::erase {

// The rows of the days that the lake has pruned are only in the published tables. They are downloaded a day
// at a time.
struct PublishedEraser {
  lake::Lake& lake;
  std::function<Found(const lake::Snapshot& snapshot)> search;
  lake::WriterLimits limits;
  RetryPolicy policy;

  // Both return the matching rows of the pruned days, by table.
  [[nodiscard]] std::map<std::string, uint64_t> count(const publish::Destination& destination) const;
  // It first publishes the lake, from which the rows have been erased.
  [[nodiscard]] std::map<std::string, uint64_t> erase(const publish::Destination& destination) const;
};

}  // namespace logsmelt::erase
