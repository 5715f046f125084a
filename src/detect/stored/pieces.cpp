#include "detect/stored/pieces.h"

#include <algorithm>

namespace logsmelt::detect {

std::vector<Piece> affected_by(std::span<const TimeSpan> changes, const Scoring& scoring) {
  const Millis alignment = scoring.alignment();
  const auto end_after = [&](Millis time) { return round_down(time, alignment) + alignment; };
  std::vector<Piece> pieces;
  Millis long_until = INT64_MIN;
  const auto add_tail = [&](Millis until) {
    if (pieces.empty() || pieces.back().span.until >= until) return;
    pieces.push_back({.span = {.from = pieces.back().span.until, .until = until}, .only_long_flows = true});
  };
  for (const TimeSpan change : changes) {
    const Millis from = round_down(change.from, alignment);
    const Millis until = end_after(change.until + scoring.lookback());
    if (pieces.empty() || pieces.back().span.until < from) {
      add_tail(std::min(long_until, from));
      pieces.push_back({.span = {.from = from, .until = until}});
    }
    pieces.back().span.until = std::max(pieces.back().span.until, until);
    long_until = std::max(long_until, end_after(change.until + scoring.long_lookback()));
  }
  add_tail(long_until);
  return pieces;
}

std::vector<Piece> cut_for_workers(std::span<const Piece> pieces, const lake::Snapshot& snapshot,
                                   const Scoring& scoring, int64_t workers) {
  constexpr int64_t kMinRows = 100'000;
  constexpr int64_t kMaxRows = 4'000'000;
  std::vector<Piece> parts;
  for (const auto& [span, only_long_flows] : pieces) {
    const int64_t rows = requests_in(snapshot, span);
    const int64_t count = std::min(1 + (rows / kMinRows), workers * (1 + (rows / (workers * kMaxRows))));
    const Millis length =
        round_down(std::max(span.length() / count, scoring.lookback()), scoring.alignment()) +
        scoring.alignment();
    for (Millis from = span.from; from < span.until; from += length) {
      parts.push_back({.span = {.from = from, .until = std::min(from + length, span.until)},
                       .only_long_flows = only_long_flows});
    }
  }
  return parts;
}

}  // namespace logsmelt::detect
