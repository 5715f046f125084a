#include "runtime/metrics/source_metrics.h"

#include <algorithm>

#include "core/unicode.h"
#include "runtime/metrics/batch_metrics.h"
#include "runtime/metrics/request_counts.h"

namespace logsmelt::runtime {
namespace {

constexpr net::Metric kSourceRecords{.name = "source_records_total", .help = "Records read and committed"};
constexpr net::Metric kLagSeconds{
    .name = "source_lag_seconds",
    .help = "The age of the newest committed record or, if there is none, of the run"};
constexpr net::Metric kLagBytes{.name = "source_lag_bytes", .help = "Bytes that wait to be committed"};
constexpr net::Metric kLagRecords{.name = "source_lag_records",
                                  .help = "Records that were waiting at the last commit"};

}  // namespace

void SourceMetrics::use(SourceLabels labels) {
  const std::scoped_lock lock(mutex_);
  labels_ = std::move(labels);
  for (const std::string& label : labels_.all()) states_.try_emplace(label);
}

void SourceMetrics::watch_backlog(std::function<Backlog()> measure) {
  const std::scoped_lock lock(mutex_);
  measure_ = std::move(measure);
}

SourceMetrics::State& SourceMetrics::state_of(const std::string& source, States& states) const {
  constexpr size_t kMostSources = 100;
  std::string label;
  append_as_utf8(labels_.of(source), label);
  if (states.size() >= kMostSources && !states.contains(label)) label = net::kOtherLabel;
  return states[label];
}

void SourceMetrics::add(const std::string& source, const BatchMetrics& batch, Millis newest) {
  const std::scoped_lock lock(mutex_);
  State& state = state_of(labels_.is_empty() ? batch.source : source, states_);
  state.records += batch.ledger.read();
  if (batch.lag) state.lag_records = batch.lag;
  if (newest == RequestCounts::kNoTime) return;
  // A time in the future would hide a stuck source until then.
  state.newest = std::min(now(), std::max(newest, state.newest.value_or(newest)));
}

void SourceMetrics::write(net::Exposition& out) const {
  std::unique_lock lock(mutex_);
  const std::function<Backlog()> measure = measure_;
  lock.unlock();  // a slow disk must not hold up a commit
  const Backlog backlog = measure ? measure() : Backlog();
  lock.lock();
  States states = states_;
  for (const auto& [source, bytes] : backlog) state_of(source, states).lag_bytes += bytes;
  lock.unlock();

  const auto write_metric = [&](const net::Metric& metric, const auto& value_of) {
    out.begin(metric);
    for (const auto& [label, state] : states) {
      if (const auto value = value_of(state)) out.add({{"source", label}}, static_cast<double>(*value));
    }
  };
  write_metric(kSourceRecords, [](const State& state) { return std::optional(state.records); });
  write_metric(kLagSeconds, [&](const State& state) {
    const Millis age = std::max<Millis>(0, now() - state.newest.value_or(started_at_));
    return std::optional(static_cast<double>(age) / 1000);
  });
  if (measure) write_metric(kLagBytes, [](const State& state) { return std::optional(state.lag_bytes); });
  write_metric(kLagRecords, [](const State& state) { return state.lag_records; });
}

}  // namespace logsmelt::runtime
