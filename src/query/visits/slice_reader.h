#pragma once

#include <memory>
#include <span>

#include "query/visits/flagged_periods.h"
#include "query/visits/mark.h"
#include "query/visits/method.h"
#include "query/visits/slice_store.h"

namespace logsmelt::query {

// Turns rows of `hits` into parts of slices. Each thread has its own.
class SliceReader {
 public:
  // Where a day's results go. The arrays have an item for each row of the day.
  struct Target {
    Day day;
    SliceStore& store;
    const FlaggedPeriods* flagged;   // null if the rows will not be judged
    std::span<uint32_t> first_rows;  // of the row's part
    std::span<Mark> marks;           // gets kPage and kCrawler
  };

  // `memory` limits what it remembers about distinct values.
  SliceReader(const VisitMethod& method, size_t memory);
  ~SliceReader();

  // Reads one row group, which begins at `first_row` of the day.
  void read(const Path& file, int group, uint32_t first_row, const Target& target);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace logsmelt::query
