#pragma once

#include <map>
#include <vector>

#include "lake/lake.h"
#include "query/visits/hash_tables.h"

namespace logsmelt::query {

// When crawler detection had flagged each address. query/flagged_periods.sql says the same for other queries.
class FlaggedPeriods {
 public:
  struct Period {
    uint64_t address;
    TimeSpan span;
  };
  // The periods of each file of `verdicts`, by its name. Neighbouring days need the same files.
  using ReadFiles = std::map<std::string, std::vector<Period>>;

  // Has those that can matter to a visit on `day`. Afterwards `read` has only the files that this needed.
  FlaggedPeriods(const lake::Snapshot& snapshot, Day day, ReadFiles& read);

  [[nodiscard]] bool overlaps(uint64_t address, TimeSpan span) const {
    const auto found = by_address_.find(address);
    return found != by_address_.end() && overlaps(found->second, span);
  }

 private:
  static bool overlaps(std::span<const Period> periods, TimeSpan span);

  std::vector<Period> periods_;
  HashMap<std::span<const Period>> by_address_;  // sorted and disjoint
};

}  // namespace logsmelt::query
