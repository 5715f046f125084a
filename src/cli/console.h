#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

#include "core/retry_policy.h"
#include "runtime/report.h"

// Everything that goes to standard error.
namespace logsmelt::cli {

void print_error(const Error& error);
void print_note(std::string_view text);
void print_warning(std::string_view text);
// Waits up to `longest` for a server, and prints that it is waiting.
RetryPolicy printed_retries(std::optional<Millis> longest);

// Shows a run's progress: a progress bar (only on a terminal), and notes about individual inputs.
class Console final : public runtime::Reporter {
 public:
  explicit Console(bool with_progress = true);

  void progress(uint64_t done, uint64_t total) override;
  void failed(const Error& error) override;
  void finished(const runtime::InputReport& input) override;
  void totals(const Ledger& ledger) override;
  void note(std::string_view text) override;
  void warn(std::string_view text) override;

  [[nodiscard]] double seconds() const;
  // Warns about likely mistakes that the ledger shows, and returns the exit code.
  int conclude(const runtime::RunReport& run);
  // The same for --follow. Input errors were already printed, and a signal is a normal way to end.
  int conclude_following(const runtime::RunReport& run);

 private:
  void erase_bar();
  void warn_of_mistakes(const Ledger& ledger);

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool with_progress_;
  std::recursive_mutex mutex_;  // guards what follows
  double drawn_at_ = 0;
  bool is_drawn_ = false;
  bool has_warned_ = false;
};

// "format_mismatch 3, truncated 1"
std::string list_counts(const Ledger::Counts& counts);

}  // namespace logsmelt::cli
