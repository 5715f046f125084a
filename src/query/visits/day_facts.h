#pragma once

#include "query/visits/day_history.h"
#include "query/visits/hash_tables.h"
#include "query/visits/slice_store.h"

namespace logsmelt::query {

// What the rest of a day says about each of its slices.
class DayFacts {
 public:
  // `bounds` are the day's start and end, as offsets. This also fills `history`.
  DayFacts(const SliceStore& store, TimeSpan bounds, Millis gap, size_t threads, DayHistory& history);

  // Adds the traits that come from the rest of the day to one client's slices, and joins those into visits.
  void join_slices(std::span<Activity> slices, std::vector<Activity>& visits) const;

 private:
  Millis gap_;
  HashMap<uint32_t> address_traits_;
  HashSet orphans_;    // an agent, a network and a moment at which assets were loaded without a page
  HashSet campaigns_;  // of `acts`
};

}  // namespace logsmelt::query
