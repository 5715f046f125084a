#pragma once

#include <memory>

#include "query/visits/judged_day.h"

namespace logsmelt::query {

struct Resources {
  size_t memory;
  size_t threads;
};

// Finds the visits of days of `hits`, and their kinds. It is fastest when the days come in ascending order.
// docs/design/visits.md has the method, and tests/plain_visits/ has the same in SQL.
class Judge {
 public:
  explicit Judge(Resources resources);
  ~Judge();

  JudgedDay judge(const lake::Snapshot& snapshot, Day day);
  // Frees what was kept because the next day might follow. Call it before another snapshot is used.
  void rest();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace logsmelt::query
