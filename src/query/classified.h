#pragma once

#include <span>
#include <string>

#include "lake/entries.h"

namespace logsmelt::query {

// An upper bound on how far a verdict's ban extends after its time.
constexpr Day kMaxBanDays = 32;

// The days of the verdicts that may cover a row of these days. A verdict's window begins up to a day before
// it, and a day may have 23 hours.
inline lake::FileFilter days_of_verdicts_on(Day from, Day to) {
  return {.from = from - kMaxBanDays, .to = to + 2};
}

// Returns the view of flagged_periods.sql and the view `classified`, for a WITH clause that defines
// `selected`. `from` and `to` are SQL date expressions.
std::string classified_sql(std::span<const Schema> tables, std::string_view from, std::string_view to);

}  // namespace logsmelt::query
