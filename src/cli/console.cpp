#include "cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "core/text.h"
#include "core/unicode.h"

namespace logsmelt::cli {
namespace {

constexpr uint64_t kMinRecordsToWarn = 100;

void print(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

std::string bar(double share) {
  constexpr int kCells = 24;
  std::string text;
  for (int cell = 0; cell < kCells; ++cell) text += cell < share * kCells ? "█" : "░";
  return text;
}

}  // namespace

void print_error(const Error& error) {
  print("error: " + error.render());
}

void print_note(std::string_view text) {
  print("note: " + printable(text) + "\n");
}

void print_warning(std::string_view text) {
  print("warning: " + printable(text) + "\n");
}

std::string list_counts(const Ledger::Counts& counts) {
  std::vector<std::string> items;
  for (const auto& [name, count] : counts) {
    items.push_back(fmt::format("{} {}", printable(name), format_count(count)));
  }
  return join(items, ", ");
}

RetryPolicy printed_retries(std::optional<Millis> longest) {
  return {.longest = longest, .should_stop = [] { return false; }, .warn = print_warning, .note = print_note};
}

Console::Console(bool with_progress) : with_progress_(with_progress && isatty(STDERR_FILENO) == 1) {}

double Console::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Console::progress(uint64_t done, uint64_t total) {
  const std::scoped_lock lock(mutex_);
  constexpr double kInterval = 0.1;
  if (!with_progress_ || done == 0 || seconds() - drawn_at_ < kInterval) return;
  drawn_at_ = seconds();
  is_drawn_ = true;
  const double rate = static_cast<double>(done) / drawn_at_;
  const std::string speed = format_size(static_cast<uint64_t>(rate)) + "/s";
  if (total == 0) {
    print(fmt::format("\r{}  {}\x1B[K", format_size(done), speed));
    return;
  }
  done = std::min(done, total);
  const double share = static_cast<double>(done) / static_cast<double>(total);
  const auto left = static_cast<int64_t>((static_cast<double>(total - done) / rate) + 0.999);
  print(fmt::format("\r{} {:3.0f}%  {} of {}  {}  {}:{:02} left\x1B[K", bar(share), share * 100,
                    format_size(done), format_size(total), speed, left / 60, left % 60));
}

void Console::erase_bar() {
  if (std::exchange(is_drawn_, false)) print("\r\x1B[K");
}

void Console::failed(const Error& error) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  print_error(error);
}

void Console::note(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  print_note(text);
}

void Console::warn(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  print_warning(text);
}

void Console::finished(const runtime::InputReport& input) {
  using Status = runtime::InputReport::Status;
  if (input.status == Status::passed_over) {
    note(fmt::format("passed over {}: {}", input.name, input.note));
  } else if (input.status == Status::copy) {
    note(fmt::format("{} is {}, and counts once", input.name, input.note));
  } else if (input.status != Status::failed && !input.note.empty()) {
    note(fmt::format("{} is {}", input.name, input.note));
  }
  if (input.pending_bytes > 0) {
    note(fmt::format("the last line of {} has no newline yet; it is left for the next run", input.name));
  }
}

void Console::totals(const Ledger& ledger) {
  const std::scoped_lock lock(mutex_);
  if (ledger.read() >= kMinRecordsToWarn) warn_of_mistakes(ledger);
  if (!with_progress_) return;
  is_drawn_ = true;
  print(fmt::format("\rfollowing: {} kept, {} filtered, {} rejected\x1B[K", format_count(ledger.kept),
                    format_count(ledger.filtered()), format_count(ledger.rejected())));
}

void Console::warn_of_mistakes(const Ledger& ledger) {
  if (has_warned_) return;
  if (ledger.ignored_forwards * 2 > ledger.kept + ledger.filtered()) {
    has_warned_ = true;
    const auto most =
        std::ranges::max_element(ledger.ignored_proxies, {}, &Ledger::Counts::value_type::second);
    const bool is_named = most != ledger.ignored_proxies.end() && !most->first.empty();
    warn(
        fmt::format("most lines carry a forwarded address that is ignored, so client_ip may be your proxy's; "
                    "name the proxy with --trusted-proxy{}",
                    is_named ? " " + most->first : ""));
  }
  if (ledger.rejected() >= kMinRecordsToWarn && ledger.rejected() * 2 > ledger.read()) {
    has_warned_ = true;
    warn(
        "most records were rejected; `logsmelt explain` says why for one of them. Check --log-format and "
        "--preset");
  }
  if (ledger.named_clients > 0) {
    has_warned_ = true;
    warn(fmt::format("{} lines have a host name in place of the client's address; their client_ip is NULL",
                     format_count(ledger.named_clients)));
  }
}

int Console::conclude_following(const runtime::RunReport& run) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  warn_of_mistakes(run.ledger);
  return run.was_stopped ? 1 : 0;
}

int Console::conclude(const runtime::RunReport& run) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  warn_of_mistakes(run.ledger);
  if (run.was_stopped) return 1;
  if (run.count(runtime::InputReport::Status::passed_over) == run.inputs.size()) {
    print_error(
        failure("found no access log").hint("check the folder, and --include, --exclude and --log-format"));
    return 1;
  }
  return run.count(runtime::InputReport::Status::failed) > 0 ? 1 : 0;
}

}  // namespace logsmelt::cli
