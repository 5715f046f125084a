#include "sources/file/following.h"

namespace logsmelt::sources {

void FollowedReports::add(runtime::InputReport input) {
  using enum runtime::InputReport::Status;
  // Copies and half-written lines are normal here, so they get no note.
  const bool needs_note = input.status != copy && input.status != failed;
  if (needs_note && !input.note.empty() && run_.is_news(input.name + input.note)) {
    run_.reporter.finished(input);
  }

  constexpr size_t kMostNames = 10'000;  // years of rotated names must not fill the memory
  if (reports_.size() >= kMostNames && !reports_.contains(input.name)) return;
  runtime::InputReport& sum = reports_[input.name];
  sum.pending_bytes = input.pending_bytes;
  if (input.ledger.read() == 0 && input.status != failed && sum.ledger.read() > 0) return;
  input.ledger += sum.ledger;
  sum = std::move(input);
}

void FollowedReports::finish() {
  for (auto& [name, input] : reports_) run_.report.add(std::move(input));
}

}  // namespace logsmelt::sources
