#pragma once

#include "detect/scoring/policy.h"
#include "detect/scoring/verdict.h"
#include "detect/stored/request_sorter.h"
#include "lake/lake.h"

namespace logsmelt::detect {

// Estimates the number of stored requests in the span.
int64_t requests_in(const lake::Snapshot& snapshot, TimeSpan span);

// A part of the work of scoring.
struct Piece {
  TimeSpan span;  // aligned to Scoring::alignment()
  bool only_long_flows = false;
};

struct ScanVisitors {
  VerdictVisitor verdict;
  VerdictVisitor spared;                  // see Scorer
  std::function<void()> check_cancelled;  // it is called often, and may throw to stop the scan
};

// Visits every verdict whose `time` is in the piece. The verdicts depend only on the stored rows.
// `sorter` is left empty, so that the next piece can use its memory.
void scan_stored(const lake::Snapshot& snapshot, const Policy& policy, Piece piece, RequestSorter& sorter,
                 const ScanVisitors& visitors);

}  // namespace logsmelt::detect
