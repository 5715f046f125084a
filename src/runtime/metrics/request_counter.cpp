#include "runtime/metrics/request_counter.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "runtime/metrics/request_metrics.h"
#include "runtime/settings/host_name.h"

namespace logsmelt::runtime {
namespace {

std::optional<size_t> column_of_type(const Schema& schema, std::string_view name, Type type) {
  const std::optional<size_t> index = schema.find(name);
  return index && schema.fields[*index].type == type ? index : std::nullopt;
}

std::string host_label(std::string_view text, const MonitorSettings& settings) {
  if (text.empty()) return std::string(kNoHost);
  std::string host = canonical_host(text);
  if (host.empty()) return std::string(net::kOtherLabel);
  const auto named =
      std::ranges::find_if(settings.hosts, [&](const std::string& glob) { return matches_glob(glob, host); });
  if (named != settings.hosts.end()) return *named;
  if (settings.max_hosts == 0) return std::string(net::kOtherLabel);
  return host;
}

void add_duration(double seconds, HostCounts& counts) {
  size_t bucket = 0;
  for (const double bound : kDurationBounds) bucket += seconds > bound ? 1 : 0;
  ++counts.durations[bucket];
  counts.seconds += seconds;
}

}  // namespace

RequestColumns::RequestColumns(const Schema& schema)
    : status(column_of_type(schema, "status", Type::int32).or_else([&] {
        return column_of_type(schema, "status", Type::int64);
      })),
      host(column_of_type(schema, "host", Type::text)),
      is_bot(column_of_type(schema, "is_bot", Type::boolean)),
      bot_category(column_of_type(schema, "bot_category", Type::text)),
      request_time(column_of_type(schema, "request_time", Type::real)) {}

RequestCounter::RequestCounter(const Config& config, const RequestMetrics& metrics)
    : config_(config), metrics_(metrics), columns_(config.pipeline.tables.front()) {}

void RequestCounter::add(const Batch& records, std::span<const Batch> tables) {
  note_newest(records);
  if (const auto errors = config_.pipeline.error_table) note_newest(tables[*errors]);
  if (!columns_.status) return;
  count_requests(records, records[*columns_.status]);
  fold_rare_hosts();
}

RequestCounts RequestCounter::take() {
  ++generation_;
  return std::exchange(counts_, {});
}

void RequestCounter::note_newest(const Batch& batch) {
  if (batch.rows() > 0) counts_.newest = std::max(counts_.newest, std::ranges::max(batch[0].integers));
}

HostCounts& RequestCounter::counts_of(const Column* hosts, Row row) {
  Slot& slot = hosts != nullptr ? slots_[hosts->codes[row]] : no_host_;
  if (slot.generation != generation_) [[unlikely]] {
    const std::string label = host_label(hosts != nullptr ? hosts->text(row) : "", config_.monitor);
    slot = {.counts = &counts_.hosts[label], .generation = generation_};
  }
  return *slot.counts;
}

size_t RequestCounter::client_of(const Column& is_bot, const Column* categories, Row row) {
  constexpr size_t kPerson = 1;
  constexpr size_t kOtherBot = kClientKinds.size() - 1;
  if (is_bot.integers[row] != 1) return kPerson;
  if (categories == nullptr) return kOtherBot;
  return clients_.get(categories->codes[row], [&] {
    const auto found = std::find(&kClientKinds[kPerson + 1], &kClientKinds[kOtherBot], categories->text(row));
    return static_cast<uint8_t>(found - kClientKinds.data());
  });
}

void RequestCounter::count_requests(const Batch& batch, const Column& statuses) {
  const auto column = [&](std::optional<size_t> index) { return index ? &batch[*index] : nullptr; };
  const Column* hosts = column(columns_.host);
  const Column* is_bot = column(columns_.is_bot);
  const Column* categories = column(columns_.bot_category);
  const Column* durations = column(columns_.request_time);
  if (hosts != nullptr) slots_.follow(*hosts->dictionary);
  if (categories != nullptr) clients_.follow(*categories->dictionary);
  for (Row row = 0; row < batch.rows(); ++row) {
    HostCounts& counts = counts_of(hosts, row);
    const int64_t status = statuses.integers[row];
    const size_t status_class = status >= 100 && status < 600 ? static_cast<size_t>(status) / 100 : 0;
    ++counts.requests[status_class][is_bot != nullptr ? client_of(*is_bot, categories, row) : 0];
    // NULL is NaN. The duration of a 101 is the life of a WebSocket, not a latency.
    if (durations != nullptr && durations->reals[row] >= 0 && status != 101) {
      add_duration(durations->reals[row], counts);
    }
  }
  const Millis late_before = now() - config_.monitor.late_after;
  counts_.late += static_cast<uint64_t>(
      std::ranges::count_if(batch[0].integers, [&](Millis time) { return time < late_before; }));
}

// A scanner can send any number of hosts within one commit. Those that have a label, and the busiest, stay.
void RequestCounter::fold_rare_hosts() {
  const size_t kept = 512 + config_.monitor.max_hosts;
  if (counts_.hosts.size() < (3 * kept) + config_.monitor.hosts.size()) return;
  std::vector<std::pair<uint64_t, std::string>> ranked;
  for (const auto& [host, counts] : counts_.hosts) {
    if (!metrics_.has_label(host)) ranked.emplace_back(counts.accepted(), host);
  }
  std::ranges::sort(ranked, std::greater());
  HostCounts& other = counts_.hosts[std::string(net::kOtherLabel)];
  for (size_t rank = kept; rank < ranked.size(); ++rank) {
    other += counts_.hosts.extract(ranked[rank].second).mapped();
  }
  ++generation_;
}

}  // namespace logsmelt::runtime
