#include "runtime/worker.h"

#include <algorithm>

namespace logsmelt::runtime {

Worker::Worker(const engine::Pipeline& pipeline, const engine::EngineOptions& options,
               std::span<Output* const> outputs, detect::LiveDetector* detector,
               std::optional<RequestCounter> counter)
    : engine_(pipeline, options), counter_(std::move(counter)) {
  constexpr size_t kAddedRows = 16384;  // about 2 MB of columns
  engine_.limit_added_rows(kAddedRows);
  if (detector != nullptr) ban_marker_.emplace(*detector, pipeline.requests());
  for (Output* output : outputs) writers_.push_back(output->open_writer());
}

bool Worker::process(const Chunk& chunk) {
  constexpr size_t kBatchRecords = 2048;  // their columns stay in the processor's cache
  const auto began = std::chrono::steady_clock::now();
  const auto ledger_of_log = [&]() -> Ledger& {
    return uncommitted_.ledgers[chunk.records.log_id.value_or(lake::kNoLog)];
  };
  Ledger apart;
  Ledger& ledger = chunk.is_stored || chunk.is_retry ? apart : ledger_of_log();
  const auto has_failed_again = [&] { return chunk.is_retry && ledger.rejected() > 0; };
  if (chunk.layouts != nullptr) engine_.use_layouts(*chunk.layouts, chunk.wrapping);
  // The source has seen to what spans records, and to wrapped headers, for the chunk as a whole.
  const size_t batch_size = chunk.wrapping.is_plain() ? kBatchRecords : chunk.records.texts.size();

  Chunk part = chunk;
  Records& records = part.records;
  for (auto rest = chunk.records.texts; !rest.empty();) {
    records.texts = rest.first(std::min(batch_size, rest.size()));
    const std::span<Batch> tables = engine_.run(records, now(), ledger, chunk.broken);
    if (has_failed_again()) break;
    if (ban_marker_) ban_marker_->mark(tables.front(), chunk.index);
    write(tables, part, ledger);
    while (engine_.has_more()) write(engine_.resume(records, ledger), part, ledger);

    rest = rest.subspan(records.texts.size());
    if (rest.empty()) break;
    records.first_position += std::ssize(records.texts);
    if (const auto last = std::ranges::find_last_if(records.texts, is_header)) records.header = last.front();
  }
  if (ban_marker_) ban_marker_->end_chunk(chunk.index);
  for (const auto& writer : writers_) writer->end_chunk(chunk.index);
  uncommitted_.busy += std::chrono::steady_clock::now() - began;
  if (has_failed_again()) return false;
  if (chunk.is_retry) ledger_of_log() += apart;
  return true;
}

void Worker::write(std::span<const Batch> tables, const Chunk& chunk, Ledger& ledger) {
  const Batch* records = &tables.front();
  for (const auto& writer : writers_) {
    writer->write(tables, chunk, ledger);
    if (const Batch* remaining = writer->remaining_records()) records = remaining;
  }
  if (counter_ && !chunk.is_stored) counter_->add(*records, tables);
}

void Worker::flush() {
  const auto began = std::chrono::steady_clock::now();
  for (const auto& writer : writers_) writer->flush();
  if (counter_) uncommitted_.requests += counter_->take();
  uncommitted_.busy += std::chrono::steady_clock::now() - began;
}

}  // namespace logsmelt::runtime
