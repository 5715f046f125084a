#include "outputs/lake/writer.h"

#include <ranges>
#include <utility>

namespace logsmelt::outputs {

void LakeWriter::write(std::span<const Batch> tables, const runtime::Chunk& chunk, Ledger& ledger) {
  if (chunk.is_stored) return;
  const lake::LogId log = chunk.records.log_id.value_or(lake::kNoLog);
  for (size_t table = 0; table < tables.size(); ++table) {
    const bool are_records = table == 0 || table == error_table_;
    std::optional<Batch> rest = filter_.apply(tables[table], are_records, chunk, zone_, ledger);
    add(table, rest ? *rest : tables[table], log);
    if (table == 0) remaining_ = std::move(rest);
  }
  limit_memory();
}

void LakeWriter::flush() {
  for (const Table& table : tables_) on_files_(table.writer->finish());
}

void LakeWriter::add(size_t table, const Batch& batch, lake::LogId log) {
  if (staging_ == nullptr) return;
  if (table == tables_.size()) tables_.emplace_back();
  auto& [schema, writer] = tables_[table];
  const std::vector<Field>& fields = batch.schema().fields;
  const auto is_stored = [&](size_t column) { return !batch[column].dormant; };
  auto stored = std::views::iota(size_t{0}, fields.size()) | std::views::filter(is_stored);
  // A file cannot gain a column, so new files begin when an on-demand column is first used.
  if (std::ranges::distance(stored) != std::ssize(schema.fields)) {
    if (writer) on_files_(std::exchange(writer, nullptr)->finish());
    schema = {.table = batch.schema().table, .fields = {}};
    for (const size_t column : stored) schema.fields.emplace_back(fields[column]).on_demand = false;
    writer = std::make_unique<lake::TableWriter>(*staging_, schema, zone_, limits_);
  }
  writer->add(batch, log);
}

void LakeWriter::limit_memory() {
  size_t memory = 0;
  for (const Table& table : tables_) memory += table.writer->memory();
  if (memory <= limits_.memory) return;
  // A flushed buffer keeps its capacity. If only the largest were flushed, each in turn would grow to that
  // size.
  for (const Table& table : tables_) {
    if (table.writer->memory() * tables_.size() * 4 > memory) table.writer->flush();
  }
}

}  // namespace logsmelt::outputs
