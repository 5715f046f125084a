#include "sources/rejects/source.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "engine/sample.h"
#include "lake/maintenance/rewrite.h"
#include "runtime/pipeline_instance.h"
#include "sources/receive/sender.h"
#include "sources/rejects/originals.h"

namespace logsmelt::sources {
namespace {

// One file of rejects, and what happened to its rows.
struct RejectsFile {
  lake::DataFile file;
  std::vector<bool> is_fixed{};
  std::map<lake::LogId, Ledger::Counts> fixed{};  // by reason
  Ledger::Counts rejected_again{};
  uint64_t from_originals = 0;
};

// One worker's part of a replay.
class Replayer {
 public:
  Replayer(runtime::Worker& worker, const engine::Pipeline& pipeline, Originals originals,
           std::atomic<uint64_t>& chunks)
      : worker_(worker), pipeline_(pipeline), originals_(std::move(originals)), chunks_(chunks) {}

  void replay(const Batch& rejects, lake::LogId id, RejectsFile& result) {
    const lake::StoredLog log = originals_.log(id);
    if (log.labels != pipeline_.labels) {
      result.is_fixed.resize(result.is_fixed.size() + rejects.rows());
      return;
    }
    const Column& reasons = rejects[rejects.schema().index_of("reason")];
    const Column& sources = rejects[rejects.schema().index_of("source")];
    for (Row row = 0; row < rejects.rows(); ++row) {
      const auto record = originals_.find(log, rejects, row, pipeline_);
      if (record && record->is_original) ++result.from_originals;
      result.is_fixed.push_back(record && process(*record, log, sources.text(row)));
      ++(result.is_fixed.back() ? result.fixed[id] : result.rejected_again)[std::string(reasons.text(row))];
    }
  }

 private:
  bool process(const Originals::Record& record, const lake::StoredLog& log, std::string_view source) {
    const PaddedRecord padded(record.text);
    Records records = padded.records();
    const lake::Labels labels =
        labels_of_sender(log.labels, source);  // a received line's source is its sender
    records.labels = &labels;
    records.log_id = log.id;
    records.header = record.header;
    records.tokens = record.tokens;
    records.source = log.name;
    const engine::Sample sample(pipeline_, Path(log.name).filename().string(),
                                std::array<std::string_view, 2>{record.header, record.text});
    return worker_.process({.index = chunks_++,
                            .records = records,
                            .layouts = &sample.layouts(),
                            .wrapping = sample.wrapping(),
                            .pruned_before = log.pruned_before,
                            .is_retry = true});
  }

  runtime::Worker& worker_;
  const engine::Pipeline& pipeline_;
  Originals originals_;
  std::atomic<uint64_t>& chunks_;
};

std::vector<RejectsFile> files_with(const lake::Labels& labels, lake::Lake& lake, lake::FileFilter days) {
  days.table = "rejects";
  const auto has_labels = [&](const lake::FilePart& part) {
    return lake.catalog().logs().find(part.log).labels == labels;
  };
  std::vector<RejectsFile> files;
  for (lake::DataFile& file : lake.files(days)) {
    if (std::ranges::any_of(file.parts, has_labels)) files.push_back({.file = std::move(file)});
  }
  return files;
}

void remove_fixed_rows(std::span<const RejectsFile> results, const lake::Rewriter& rewriter,
                       lake::Commit& commit) {
  std::vector<lake::DataFile> files;
  std::vector<bool> is_fixed;
  for (const RejectsFile& result : results) {
    if (result.fixed.empty()) continue;
    files.push_back(result.file);
    is_fixed.append_range(result.is_fixed);
  }
  size_t next = 0;
  const auto keep_others = [&](Batch& rejects, lake::LogId /*log*/) {
    Buffer<Row> kept;
    for (Row row = 0; row < rejects.rows(); ++row) {
      if (!is_fixed[next++]) kept.push_back(row);
    }
    rejects.keep(kept);
  };
  rewriter.rewrite(files, rewriter.lake.catalog().schema("rejects"), keep_others, commit);
}

}  // namespace

runtime::Source::State RejectsSource::read(runtime::PipelineInstance& instance) {
  lake::Lake& lake = *run_.lake;
  const auto lock = lake.lock_maintenance();
  std::vector<RejectsFile> files = files_with(instance.pipeline().labels, lake, options_.days);
  if (files.empty()) return State::ended;

  // A reject takes as long as several ordinary lines, because it is run on its own.
  constexpr uint64_t kBytesPerReject = 1024;
  uint64_t bytes = 0;
  for (const RejectsFile& each : files) bytes += static_cast<uint64_t>(each.file.rows) * kBytesPerReject;
  const Schema schema = lake.catalog().schema("rejects");
  const size_t memory = runtime::Budget::of(instance.config().run, 1).output_memory() / 2;
  std::atomic<size_t> next_file = 0;
  std::atomic<uint64_t> chunks = 0;
  const auto task = [&](runtime::Worker& worker) {
    Replayer replayer(worker, instance.pipeline(), Originals(lake.root(), options_.originals, archives_),
                      chunks);
    lake::ParquetReader reader(schema, memory);
    for (size_t index = next_file++; index < files.size(); index = next_file++) {
      RejectsFile& each = files[index];
      reader.read(lake.root() / each.file.relative_path(), each.file,
                  [&](Batch& rejects, lake::LogId log) { replayer.replay(rejects, log, each); });
    }
  };
  instance.read({.bytes = bytes, .task = task, .cancel = [&] { next_file = files.size(); }});

  runtime::Checkpoint checkpoint{.source = "rejects",
                                 .rewrite = std::bind_front(remove_fixed_rows, std::span(files))};
  for (const RejectsFile& each : files) {
    for (const auto& [log, reasons] : each.fixed) {
      checkpoint.changes.counts.push_back({.log = log, .reprocessed = reasons});
    }
    for (const auto& [reason, count] : each.rejected_again) run_.report.ledger.rejected_by[reason] += count;
    from_originals_ += each.from_originals;
  }
  if (run_.options.dry_run) {
    run_.report.ledger += instance.rollback();
  } else {
    ensure(
        instance.commit(std::move(checkpoint)).has_value());  // it moves no position, so it cannot conflict
  }
  return State::ended;
}

config::Setting with_labels(config::Setting settings, const lake::Labels& labels) {
  std::erase_if(settings.children, [](const config::Setting& section) { return section.key == "labels"; });
  for (const auto& [name, value] : labels) {
    settings.overlay(
        config::flag_setting("a stored log's label", "labels." + name, {value}, config::Setting::Kind::text));
  }
  return settings;
}

}  // namespace logsmelt::sources
