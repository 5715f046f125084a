#include "cli/ledger_output.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cli/console.h"
#include "core/json.h"
#include "core/text.h"
#include "core/unicode.h"

namespace logsmelt::cli {
namespace {

constexpr std::array kStatusNames{"read", "already stored", "copy", "passed over", "failed"};

}  // namespace

std::string ledger_as_json(const runtime::RunReport& run, double seconds, const Json::Members& more) {
  std::vector<Json> inputs;
  inputs.reserve(run.inputs.size());
  for (const runtime::InputReport& input : run.inputs) {
    inputs.push_back(Json::object({{"path", input.name},
                                   {"status", kStatusNames[std::to_underlying(input.status)]},
                                   {"note", Json::null_if_empty(input.note)},
                                   {"format", Json::null_if_empty(input.format)},
                                   {"read", input.ledger.read()},
                                   {"kept", input.ledger.kept},
                                   {"filtered", input.ledger.filtered()},
                                   {"rejected", input.ledger.rejected()},
                                   {"pending_bytes", input.pending_bytes}}));
  }
  Json::Members members = run.ledger.json_members();
  members.insert(
      members.end(),
      {{"pending_bytes", run.pending_bytes}, {"verdicts", run.verdicts}, {"inputs", Json::array(inputs)}});
  members.append_range(more);
  members.emplace_back("seconds", Json::raw(fmt::format("{:.3f}", seconds)));
  return Json::object(members).line();
}

std::string ledger_as_text(const runtime::RunReport& run, const LedgerLabels& words) {
  Ledger::Counts statuses;
  for (const runtime::InputReport& input : run.inputs) {
    ++statuses[kStatusNames[std::to_underlying(input.status)]];
  }
  const Ledger& ledger = run.ledger;
  uint64_t dropped = 0;
  for (const auto& [reason, count] : run.dropped) dropped += count;
  const size_t width = format_count(std::max<uint64_t>({ledger.read(), run.inputs.size(), dropped})).size();
  std::string text;
  const auto line = [&](std::string_view name, uint64_t count, const std::string& detail) {
    text +=
        fmt::format("{:<9}{:>{}}{}\n", name, format_count(count), width, detail.empty() ? "" : "  " + detail);
  };
  if (!run.inputs.empty()) line("inputs", run.inputs.size(), list_counts(statuses));
  line("read", ledger.read(), words.read);
  line("kept", ledger.kept, printable(words.kept));
  line("filtered", ledger.filtered(), list_counts(ledger.filtered_by));
  line("rejected", ledger.rejected(),
       list_counts(ledger.rejected_by) + (ledger.rejected() > 0 ? words.rejected : ""));
  if (dropped > 0) line("dropped", dropped, list_counts(run.dropped));
  if (run.verdicts > 0) line("verdicts", run.verdicts, "see `logsmelt report crawlers`");
  const auto detail = [&](std::string_view name, const Ledger::Counts& counts) {
    text += fmt::format("{:<9}{}\n", name, list_counts(counts));
  };
  // With only the two usual tables, the row counts would repeat `kept` and `rejected`.
  const auto is_sent = [](const auto& count) { return count.first.starts_with("kafka:"); };
  if (ledger.rows.size() > 2 || std::ranges::any_of(ledger.rows, is_sent)) detail("rows", ledger.rows);
  if (!ledger.noted.empty()) detail("noted", ledger.noted);
  return text;
}

}  // namespace logsmelt::cli
