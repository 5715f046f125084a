// The conditions that count records as they arrive, whatever time they carry. The ledger has the totals of
// every process that writes the lake, so each evaluation samples it.
#include <re2/re2.h>

#include <algorithm>
#include <ranges>

#include "alerts/queries.h"
#include "alerts/readings.h"
#include "alerts/wording.h"
#include "core/text.h"
#include "core/unicode.h"

namespace logsmelt::alerts {
namespace {

struct LogTotals {
  std::string key{};
  Sample sample{};
  std::string committed_at{};
};

// One name for a log through its rotations: access.log.2.gz is access.log, and a date is *. The objects of a
// bucket are one source, and so are the partitions of a topic and the runs of a collector.
std::string source_name(std::string_view log) {
  static const RE2 kInBucket(R"(^(\w+://[^/]*)/.*)");
  static const RE2 kRun(R"(^(.+) \d+-[0-9a-f]{8}$)");
  static const RE2 kRotated(R"((?:\.\d{1,3}|[-._]\d{4}-?\d\d-?\d\d[-_\d]*)?(?:\.(?:gz|zst|bz2|xz|lz4))?$)");
  static const RE2 kDate(R"(\d{4}[-/_]\d\d[-/_]\d\d(?:[-_T]\d+)?|\d{6,})");
  static const RE2 kPartition(R"(^kafka \S+ ([\w.-]+).*)");
  std::string name = printable(log);
  if (RE2::Replace(&name, kPartition, R"(kafka:\1)")) return name;
  if (RE2::Replace(&name, kInBucket, R"(\1)") || RE2::Replace(&name, kRun, R"(\1)")) return name;
  RE2::Replace(&name, kRotated, "");
  RE2::GlobalReplace(&name, kDate, "*");
  return name;
}

// The most recently written come first.
std::vector<LogTotals> totals_of(const Alert& alert, const std::vector<lake::LogRegistry::Count>& counts,
                                 Millis time) {
  std::map<std::string, LogTotals> by_key;
  if (alert.by.empty()) by_key[""].sample.time = time;
  for (const lake::LogRegistry::Count& count : counts) {
    const std::string name = alert.by.empty() && alert.logs.empty() ? "" : source_name(count.source);
    if (!alert.logs.empty() && !matches_glob(alert.logs, name) &&
        !matches_glob(alert.logs, Path(name).filename())) {
      continue;
    }
    const std::string key = alert.by.empty() ? "" : name;
    LogTotals& totals = by_key[key];
    totals.key = key;
    totals.sample.time = time;
    totals.sample.read += count.records;
    totals.sample.rejected += count.outcome == "rejected" ? count.records : 0;
    totals.committed_at = std::max(totals.committed_at, count.committed_at);
  }
  std::vector<LogTotals> all(std::from_range, std::views::values(by_key));
  std::ranges::sort(all, std::greater(), &LogTotals::committed_at);
  all.resize(std::min(all.size(), kMostGroups));
  return all;
}

// It keeps the last sample from before the window, and about thirty within it.
void add_sample(const Alert& alert, const Sample& sample, Group& group) {
  std::vector<Sample>& samples = group.samples;
  // `remove`, `replay` and --redo lower the totals.
  if (!samples.empty() && (sample.read < samples.back().read || sample.rejected < samples.back().rejected)) {
    samples.clear();
  }
  if (samples.empty()) {
    samples.push_back(sample);
  } else if (sample.read != samples.back().read) {
    group.seen_at = sample.time;
    group.is_expected = true;
    if (samples.size() > 1 && samples.back().time - samples[samples.size() - 2].time < alert.window / 30) {
      samples.pop_back();
    }
    samples.push_back(sample);
  }
  const Millis start = alert.watches_silence() ? sample.time : sample.time - alert.window;
  while (samples.size() > 1 && samples[1].time <= start) samples.erase(samples.begin());
}

// A log that begins while the alert exists counts from its first line. It is not expected to go on until it
// has grown once more, because it may be an old file that was read once.
void sample_ledger(const Alert& alert, const std::vector<LogTotals>& logs, AlertState& state, Millis time) {
  std::erase_if(state.groups, [&](const auto& entry) {
    return !entry.second.is_firing && !std::ranges::contains(logs, entry.first, &LogTotals::key);
  });
  for (const LogTotals& log : logs) {
    Group* group = track(state, log.key, time);
    if (group == nullptr) continue;
    const bool has_begun = group->samples.empty() && state.checked_at > 0 &&
                           log.committed_at >= format_instant(state.checked_at);
    if (has_begun && !alert.watches_silence()) group->samples.push_back({.time = state.checked_at});
    add_sample(alert, log.sample, *group);
  }
}

}  // namespace

std::vector<Reading> read_ledger(const Alert& alert, const std::vector<lake::LogRegistry::Count>& counts,
                                 AlertState& state, Millis end, Millis time) {
  sample_ledger(alert, totals_of(alert, counts, time), state, time);
  std::vector<Reading> readings;
  for (const auto& [key, group] : state.groups) {
    if (!group.is_expected || group.samples.empty()) continue;
    if (alert.watches_silence()) {
      const bool is_quiet = end - group.seen_at >= alert.window;
      readings.push_back(
          {.item = {.key = key, .text = quiet_text(end - group.seen_at, is_quiet)}, .holds = is_quiet});
      continue;
    }
    const int64_t read = group.samples.back().read - group.samples.front().read;
    const int64_t rejected = group.samples.back().rejected - group.samples.front().rejected;
    if (read < (group.is_firing ? 1 : alert.min_requests)) continue;
    readings.push_back(
        {.item = {.key = key, .text = rejects_text(alert, rejected, read)},
         .holds = 100 * static_cast<double>(rejected) > alert.above * static_cast<double>(read)});
  }
  return readings;
}

}  // namespace logsmelt::alerts
