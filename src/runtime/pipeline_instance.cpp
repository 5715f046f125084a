#include "runtime/pipeline_instance.h"

#include <algorithm>
#include <utility>

namespace logsmelt::runtime {

PipelineInstance::PipelineInstance(Run& run, std::shared_ptr<const Config> config, Parts parts)
    : run_(run),
      config_(std::move(config)),
      owned_outputs_(std::move(parts.outputs)),
      outputs_(parts.workers.outputs),
      monitor_(std::move(parts.monitor)),
      is_stream_(parts.is_stream),
      observers_(parts.observers),
      pool_(config_->pipeline, std::move(parts.workers)) {}

void PipelineInstance::read(const Read& read) {
  try {
    pool_.run(read);
  } catch (...) {
    rollback();
    throw;
  }
  const Uncommitted added = pool_.take_uncommitted();
  for (const auto& [log, ledger] : added.ledgers) {
    // A partial read without records is not rolled back, so it must leave no trace.
    if (!read.is_partial || ledger.read() > 0) uncommitted_.ledgers[log] += ledger;
  }
  uncommitted_.busy += added.busy;
  uncommitted_.requests += added.requests;
}

bool PipelineInstance::has_records() const {
  return std::ranges::any_of(uncommitted_.ledgers, [](const auto& log) { return log.second.read() > 0; });
}

Ledger PipelineInstance::uncommitted_of(lake::LogId log) const {
  const auto found = uncommitted_.ledgers.find(log);
  return found == uncommitted_.ledgers.end() ? Ledger() : found->second;
}

Transaction PipelineInstance::begin_transaction(Checkpoint checkpoint) {
  Uncommitted work = std::exchange(uncommitted_, {});
  BatchMetrics metrics{.source = checkpoint.source,
                       .took = std::chrono::ceil<std::chrono::milliseconds>(work.busy).count(),
                       .lag = checkpoint.lag};
  for (const lake::LogChange& position : checkpoint.changes.positions) {
    work.ledgers.try_emplace(position.log.id);
  }
  for (auto& [log, ledger] : work.ledgers) {
    metrics.ledger += ledger;
    checkpoint.changes.counts.push_back({.log = log, .added = std::move(ledger)});
  }
  if (monitor_) metrics.mask(pipeline().mask);
  return {.checkpoint = std::move(checkpoint),
          .metrics = std::move(metrics),
          .requests = std::move(work.requests)};
}

std::optional<Ledger> PipelineInstance::commit(Checkpoint checkpoint) {
  pool_.flush();
  Transaction transaction = begin_transaction(std::move(checkpoint));
  bool is_stored = false;
  try {
    for (Output* output : outputs_) output->prepare(transaction);
    for (Output* output : outputs_) {
      if (!output->commit(transaction)) {
        rollback();
        return std::nullopt;
      }
      is_stored = run_.lake != nullptr;
    }
    if (transaction.checkpoint.acknowledge) transaction.checkpoint.acknowledge();
  } catch (const Error&) {
    // The lake will skip these records when the source reads them again, so they are counted now.
    if (is_stored) record(transaction);
    throw;
  }
  record(transaction);
  return std::move(transaction.metrics.ledger);
}

void PipelineInstance::record(Transaction& transaction) {
  transaction.metrics.ledger.rows.insert_range(transaction.sent);
  run_.report.ledger += transaction.metrics.ledger;
  if (monitor_) monitor_->add(transaction);
  if (is_stream_) run_.reporter.totals(run_.report.ledger);
  for (const auto& observer : observers_) observer->committed(transaction.metrics);
}

Ledger PipelineInstance::rollback() {
  pool_.drop_unflushed();
  Ledger dropped;
  for (const auto& [log, ledger] : std::exchange(uncommitted_, {}).ledgers) dropped += ledger;
  for (Output* output : outputs_) output->rollback();
  return dropped;
}

void PipelineInstance::finish() {
  pool_.clear();
  for (Output* output : outputs_) output->finish();
}

}  // namespace logsmelt::runtime
