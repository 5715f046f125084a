#include "detect/stored/catch_up.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>

#include "core/deadline.h"
#include "core/parallel.h"
#include "detect/stored/pieces.h"
#include "lake/erased_rows.h"
#include "lake/maintenance/merge.h"
#include "lake/writer/table_writer.h"

namespace logsmelt::detect {
namespace {

using namespace std::chrono_literals;

struct Cancelled : std::exception {};

lake::ShouldCancel with_timeout(std::chrono::milliseconds timeout, const lake::ShouldCancel& stop) {
  return [deadline = Deadline(timeout), stop] { return deadline.has_passed() || (stop && stop()); };
}

// Writes the verdicts of one worker to one table.
class VerdictWriter {
 public:
  VerdictWriter(lake::Staging& staging, const Schema& schema, const Zone& zone, lake::WriterLimits limits,
                const lake::ErasedRows& erased)
      : erased_(erased),
        memory_(limits.memory / 4),
        writer_(staging, schema, zone, {.memory = memory_, .open_files = limits.open_files}),
        batch_(schema) {}

  void add(const Verdict& verdict) {
    constexpr size_t kBatchRows = 1024;
    add_row(verdict, batch_);
    if (batch_.rows() < kBatchRows) return;
    write_batch();
    if (batch_.dictionary_memory() > memory_) batch_.renew_dictionaries();
    batch_.reset(0);
  }

  std::vector<lake::DataFile> finish() {
    write_batch();
    return writer_.finish();
  }

 private:
  void write_batch() {
    if (!erased_.empty()) batch_.keep(erased_.others(batch_, {}));
    writer_.add(batch_, lake::kNoLog);
  }

  const lake::ErasedRows& erased_;
  size_t memory_;
  lake::TableWriter writer_;
  Batch batch_;
};

bool has_shadow(const Policy& policy) {
  return std::ranges::any_of(policy.scoring.flows, &Flow::is_shadow);
}

// What one thread keeps from piece to piece.
struct Worker {
  Worker(lake::Staging& staging, const Policy& policy, const Zone& zone, lake::WriterLimits limits,
         const lake::ErasedRows& erased)
      : sorter(limits.memory) {
    if (has_shadow(policy)) limits = {.memory = limits.memory / 2, .open_files = (limits.open_files + 1) / 2};
    writers.emplace_back(staging, verdict_schema(), zone, limits, erased);
    if (has_shadow(policy)) writers.emplace_back(staging, shadow_schema(), zone, limits, erased);
  }

  void add(const Verdict& verdict) { writers[verdict.flow->is_shadow ? 1 : 0].add(verdict); }
  void finish() {
    for (VerdictWriter& writer : writers) files.append_range(writer.finish());
  }

  RequestSorter sorter;
  std::deque<VerdictWriter> writers;  // for verdicts, and for those in shadow
  std::vector<lake::DataFile> files;
};

std::vector<lake::DataFile> write_verdicts(const lake::Snapshot& snapshot, const Policy& policy,
                                           std::span<const Piece> affected, lake::Staging& staging,
                                           lake::Lake& lake, const CatchUp& options) {
  const Zone zone = lake.zone();
  lake::ErasedRows erased;
  erased.refresh(lake);
  const std::vector<Piece> pieces =
      cut_for_workers(affected, snapshot, policy.scoring, static_cast<int64_t>(options.workers));
  const auto check_cancelled = [&] {
    if (options.stop && options.stop()) throw Cancelled();
  };
  std::atomic<bool> has_spared = false;
  const auto spare = [&](const Verdict& verdict) {
    if (options.spared_proxy && !has_spared.exchange(true)) options.spared_proxy(verdict.address);
  };
  std::deque<Worker> workers;
  while (workers.size() < std::min(options.workers, pieces.size())) {
    workers.emplace_back(staging, policy, zone, options.limits, erased);
  }
  run_tasks(pieces.size(), workers.size(), [&](size_t piece, size_t thread) {
    Worker& worker = workers[thread];
    scan_stored(snapshot, policy, pieces[piece], worker.sorter,
                {.verdict = [&](const Verdict& verdict) { worker.add(verdict); },
                 .spared = spare,
                 .check_cancelled = check_cancelled});
  });
  run_tasks(workers.size(), workers.size(),
            [&](size_t index, size_t /*worker*/) { workers[index].finish(); });
  std::vector<lake::DataFile> files;
  for (const Worker& worker : workers) files.append_range(worker.files);
  return files;
}

// Adds the removal of the old verdicts in `pieces` to the commit, and commits it.
bool replace_verdicts(lake::Lake& lake, lake::Staging& staging, const Scoring& scoring,
                      std::span<const Piece> pieces, lake::Commit commit, const CatchUp& options) {
  const auto old_files = [&](const Schema& schema) {
    std::vector<lake::DataFile> files = lake.files({.table = schema.table});
    std::erase_if(files, [&](const lake::DataFile& file) {
      return std::ranges::none_of(pieces, [&](Piece piece) { return piece.span.overlaps(file.span); });
    });
    return files;
  };
  if (old_files(verdict_schema()).empty() && old_files(shadow_schema()).empty()) {
    return staging.commit(commit);
  }

  // Removing a file waits for running queries, and one of them may never end.
  constexpr auto kTimeout = 5s;
  const auto lock = lake.lock_maintenance(with_timeout(kTimeout, options.stop));
  if (!lock) return false;
  const size_t flow_column = verdict_schema().index_of("flow");
  const auto is_long = [&](std::string_view name) {
    return std::ranges::any_of(scoring.flows,
                               [&](const Flow& flow) { return flow.is_long() && flow.name == name; });
  };
  Buffer<Row> kept;
  const auto drop_old = [&](Batch& batch, lake::LogId /*log*/) {
    kept.clear();
    for (Row row = 0; row < batch.rows(); ++row) {
      const Millis time = batch[0].integers[row];
      const auto piece =
          std::ranges::upper_bound(pieces, time, {}, [](Piece each) { return each.span.until; });
      if (piece == pieces.end() || !piece->span.holds(time) ||
          (piece->only_long_flows && !is_long(batch[flow_column].text(row)))) {
        kept.push_back(row);
      }
    }
    batch.keep(kept);
  };
  for (const Schema* schema : {&verdict_schema(), &shadow_schema()}) {
    std::vector<lake::DataFile> partly_old;
    for (lake::DataFile& file : old_files(*schema)) {
      const bool is_all_old = std::ranges::any_of(pieces, [&](Piece piece) {
        return !piece.only_long_flows && piece.span.from <= file.span.from &&
               file.span.until <= piece.span.until;
      });
      (is_all_old ? commit.retired : partly_old).push_back(std::move(file));
    }
    if (partly_old.empty()) continue;
    lake::Rewriter{.lake = lake, .staging = staging, .limits = options.limits}.rewrite(partly_old, *schema,
                                                                                       drop_old, commit);
  }
  return staging.commit(commit, with_timeout(kTimeout, options.stop));
}

}  // namespace

std::optional<uint64_t> catch_up(lake::Lake& lake, const Policy& policy, const CatchUp& options) try {
  if (lake.catalog().newest_change() == 0) return 0;
  const auto lock = lake.lock_detection(with_timeout(60s, options.stop));
  if (!lock) return std::nullopt;

  lake::Staging staging(lake);
  const std::array schemas{verdict_schema(), shadow_schema()};
  lake::Commit commit{.schemas = std::span(schemas).first(has_shadow(policy) ? 2 : 1)};
  std::vector<Piece> pieces;
  {
    const lake::Snapshot snapshot = lake.snapshot([&] { commit.scored = lake.catalog().backlog(); });
    if (commit.scored.spans.empty()) return 0;
    pieces = affected_by(commit.scored.spans, policy.scoring);
    commit.added = write_verdicts(snapshot, policy, pieces, staging, lake, options);
  }
  uint64_t verdicts = 0;
  std::set<lake::Partition> touched;
  for (const lake::DataFile& file : commit.added) {
    if (file.table == verdict_schema().table) verdicts += static_cast<uint64_t>(file.rows);
    touched.emplace(file.table, file.day);
  }
  if (!replace_verdicts(lake, staging, policy.scoring, pieces, std::move(commit), options)) {
    return std::nullopt;
  }
  if (options.merge) lake::merge_small_files(lake, touched, options.limits, with_timeout(5s, options.stop));
  return verdicts;
} catch (const Cancelled&) {
  return std::nullopt;
}

}  // namespace logsmelt::detect
