// A checkpoint is a table's state as a Parquet file, with one action in each row.
#pragma once

#include "delta/state.h"

namespace logsmelt::delta {

struct Checkpoint {
  std::string bytes;
  int64_t actions = 0;
};

Checkpoint write_checkpoint(const TableState& state);
// Adds the actions of a checkpoint, or of one part of it, to `state`.
void read_checkpoint(std::string bytes, TableState& state);

}  // namespace logsmelt::delta
