#include "runtime/metrics/monitor.h"

namespace logsmelt::runtime {
namespace {

constexpr net::Metric kBatches{.name = "batches_total", .help = "Batches that held a record"};
constexpr net::Metric kWorked{.name = "batch_seconds_total", .help = "Time spent working on batches"};
constexpr net::Metric kEnded{.name = "last_batch_timestamp_seconds", .help = "When the last batch ended"};
constexpr net::Metric kLag{.name = "lag_messages",
                           .help = "Messages in this worker's partitions that it has yet to read"};
constexpr net::Metric kFailedRounds{.name = "failed_rounds_total",
                                    .help = "Rounds of reading that failed, and were not committed"};
constexpr net::Metric kRequests{
    .name = "server_requests_total", .help = "Requests, before any filter", .label = "server"};
constexpr net::Metric kConnections{
    .name = "server_connections_active", .help = "As of the latest request", .label = "server"};

double seconds(Millis millis) {
  return static_cast<double>(millis) / 1000;
}

}  // namespace

Monitor::Monitor(Run& run, const Config& config) : run_(run), metrics_(run.metrics) {
  const bool has_keys = !config.monitor.links_key.empty() || !config.monitor.batches_key.empty();
  if (has_keys && !config.run.redis.empty() && !run.options.dry_run) {
    keys_.emplace(net::Redis(config.run.redis), config.monitor,
                  config.run.zone ? *config.run.zone : Zone::of_machine(), run.reporter);
  }
}

void Monitor::start(Run& run, const Config& config) {
  run.metrics.add(Ledger());
  run.metrics.add(kFailedRounds, 0);
  run.request_metrics.use(config);
  run.source_metrics.use(SourceLabels(run.options.inputs, config.pipeline.mask));
  run.metrics.attach(run.request_metrics);
  run.metrics.attach(run.source_metrics);
}

void Monitor::add_failed_round(Run& run) {
  run.metrics.add(kFailedRounds, 1);
}

void Monitor::add(const Transaction& transaction) {
  const BatchMetrics& batch = transaction.metrics;
  if (keys_) keys_->add(batch);
  if (metrics_.is_served()) {
    run_.request_metrics.add(transaction.requests);
    run_.source_metrics.add(transaction.checkpoint.source, batch, transaction.requests.newest);
  }
  metrics_.add(batch.ledger);
  metrics_.add(kBatches, batch.ledger.read() > 0 ? 1 : 0);
  metrics_.add(kWorked, seconds(batch.took));
  metrics_.set(kEnded, seconds(batch.ended));
  if (batch.lag) metrics_.set(kLag, static_cast<double>(*batch.lag));
  for (const auto& [server, link] : batch.ledger.links) {
    metrics_.add(kRequests, static_cast<double>(link.requests), server);
    if (link.connections) metrics_.set(kConnections, static_cast<double>(*link.connections), server);
  }
}

}  // namespace logsmelt::runtime
