#pragma once

#include "query/visits/judged_day.h"

namespace logsmelt::query {

// A piece is the part of a visit that falls on one day, with its texts. Its times are numbers, in
// milliseconds.
const Schema& piece_schema();

using WriteRows = std::function<void(std::span<const Column> columns, size_t rows)>;

// If `memory` runs out, a visit may have several pieces on the day. They then have the same `started_ms`, and
// are marked like the pieces of a visit that crosses midnight.
void find_pieces(const JudgedDay& day, const Schema& hits, size_t memory, const WriteRows& write);

}  // namespace logsmelt::query
