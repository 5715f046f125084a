#pragma once

#include <functional>

#include "query/duckdb/database.h"
#include "query/visits/judged_day.h"
#include "query/visits/method.h"

namespace logsmelt::query {

// The view `_pieces`. A large day's pieces are kept in the lake. The others are kept in a table for the
// session, and so are all if the lake is read-only or full.
class PieceTable {
 public:
  // Afterwards the view has exactly the wanted days. `judge` is called for those that must be computed.
  void fill(DuckDb& database, const lake::Snapshot& snapshot, const DayFingerprints& wanted, size_t memory,
            const std::function<JudgedDay(Day)>& judge);

 private:
  DayFingerprints in_table_;
};

// Returns whether the lake now has the day's pieces.
bool keep_pieces(const lake::Snapshot& snapshot, const JudgedDay& day, std::string_view fingerprint,
                 size_t memory);

}  // namespace logsmelt::query
