#include "detect/stored/scan.h"

#include <algorithm>
#include <ranges>

#include "core/keep_if.h"
#include "detect/scoring/request_reader.h"
#include "detect/scoring/scorer.h"
#include "detect/stored/count_sketch.h"
#include "lake/parquet/column_scan.h"

namespace logsmelt::detect {
namespace {

auto files_in(const lake::Snapshot& snapshot, TimeSpan span) {
  return snapshot.files | std::views::filter([span](const lake::DataFile& file) {
           return file.table == lake::kScoredTable && file.span.overlaps(span);
         });
}

// Finds each row's place in a sketch. An address is hashed once for each code that it has.
class SlotFinder {
 public:
  std::span<const size_t> find(CountSketch& sketch, const Batch& batch) {
    const Dictionary& addresses = *batch[1].dictionary;
    if (std::exchange(epoch_, addresses.epoch()) != epoch_) keys_.clear();
    while (keys_.size() < addresses.size()) {
      keys_.push_back(static_cast<uint32_t>(CountSketch::key_of(addresses[static_cast<Code>(keys_.size())])));
    }
    slots_.resize(batch.rows());
    const std::span<const Code> codes = batch[1].codes;
    for (Row row = 0; row < codes.size(); ++row) slots_[row] = keys_[codes[row]];
    for (Row row = 0; row < codes.size(); ++row) {
      slots_[row] = sketch.slot(slots_[row], batch[0].integers[row]);
    }
    return slots_;
  }

 private:
  Buffer<uint32_t> keys_;
  uint64_t epoch_ = 0;
  Buffer<size_t> slots_;
};

// Reads the requests that can matter to a piece.
struct Gatherer {
  const lake::Snapshot& snapshot;
  const Policy& policy;
  size_t memory;
  const std::function<void()>& check_cancelled;
  RequestSorter& sorter;

  void gather(Piece piece) const {
    const Scoring& scoring = policy.scoring;
    const TimeSpan span{.from = piece.span.from - scoring.lookback(), .until = piece.span.until};
    // Block counts include quiet clients, so the sketch cannot be used with them.
    const bool counts_blocks = scoring.uses(Indicator::block_requests);
    const bool uses_sketch = !counts_blocks && (policy.min_requests > 1 || piece.only_long_flows);
    CountSketch sketch(scoring.lookback(), policy.min_requests,
                       std::min(memory / 4, 4096 + (2 * static_cast<size_t>(requests_in(snapshot, span)))));
    if (uses_sketch && !fill(sketch, span, piece.only_long_flows) && piece.only_long_flows) return;

    SlotFinder finder;
    Buffer<uint8_t> passes;
    Buffer<Row> busy;
    const auto apply = [&](Batch& batch) {
      check_cancelled();
      if (!uses_sketch) return;
      const std::span<const size_t> slots = finder.find(sketch, batch);
      passes.resize(batch.rows());
      std::ranges::transform(slots, passes.begin(), [&](size_t slot) { return sketch.passes(slot); });
      list_flagged_rows(passes, busy);
      batch.keep(busy);
    };
    RequestReader reader(policy, policy.columns);
    FlowBits matched = 0;
    const auto keep = [&](const Batch& batch) {
      for (const Request& request : reader.read(batch)) {
        matched |= request.matched;
        sorter.add(request);
        if (counts_blocks) sorter.add_marker(request);
      }
    };
    scan(policy.columns, span, keep, apply);
    if (const FlowBits flows = matched & scoring.long_flows(); flows != 0) {
      add_matches(flows, {.from = piece.span.from - scoring.long_lookback(), .until = span.from});
    }
  }

  void scan(const Schema& columns, TimeSpan span, const lake::ColumnScan::Visitor& visit,
            const lake::ColumnScan::Visitor& choose,
            std::optional<lake::ColumnScan::Wanted> wanted = {}) const {
    lake::ColumnScan reader(columns, memory / 2, std::move(wanted));
    for (const lake::DataFile& file : files_in(snapshot, span)) {
      reader.read(snapshot.root / file.relative_path(), span, visit, choose);
    }
  }

  // Counts the requests, and keeps the clients that a flow may select. Returns whether there are any.
  bool fill(CountSketch& sketch, TimeSpan span, bool only_long_flows) const {
    const FlowBits wanted = only_long_flows ? policy.scoring.long_flows() : ~FlowBits{0};
    Selector selector(policy, policy.rough_columns, Selector::Mode::rough);
    ResourceReader resource_reader(policy, policy.rough_columns);
    const bool skips_assets = !policy.counts_assets && !only_long_flows;
    Schema columns = policy.rough_columns;
    if (policy.selections.empty() && !skips_assets) columns.fields.resize(2);
    SlotFinder finder;
    bool has_selected = false;
    const auto count = [&](const Batch& batch) {
      check_cancelled();
      const std::span<const size_t> slots = finder.find(sketch, batch);
      const std::span<const FlowBits> selected = selector.select(batch);
      const auto resources = skips_assets ? resource_reader.read(batch) : std::span<const Resource>();
      for (Row row = 0; row < batch.rows(); ++row) {
        if ((selected[row] & wanted) != 0) {
          sketch.keep(slots[row]);
          has_selected = true;
        } else if (!only_long_flows) {
          sketch.count(slots[row], !skips_assets || resources[row] != Resource::asset ? 1 : 0);
        }
      }
    };
    std::optional<lake::ColumnScan::Wanted> paths;
    if (columns.fields.size() > 2 && !std::ranges::contains(policy.selections, Acts{0}, &Selection::acts)) {
      const auto flag_rows = [&](const Batch& batch, Buffer<uint8_t>& flags) {
        flag_possible_acts(batch, flags);
        if (skips_assets) resource_reader.flag_rows_that_need_path(batch, flags);
      };
      paths = {.rows = flag_rows, .prefix = kHiddenFile};
    }
    scan(columns, span, count, {}, std::move(paths));
    return has_selected;
  }

  // Adds only the requests that match these flows. If all need a POST, other rows are not decoded.
  void add_matches(FlowBits flows, TimeSpan span) const {
    const bool needs_post = std::ranges::all_of(policy.selections, [&](const Selection& selection) {
      return (selection.bit & flows) == 0 ||
             (selection.acts != 0 && (selection.acts | kPostActs) == kPostActs);
    });
    Schema columns = policy.columns;
    std::swap(columns.fields[1], columns.fields[columns.index_of("method")]);
    Buffer<Row> posts;
    const auto choose = [&](Batch& batch) {
      check_cancelled();
      if (!needs_post) return;
      const Code post = batch[1].dictionary->add("POST");
      posts.clear();
      for (Row row = 0; row < batch.rows(); ++row) {
        if (batch[1].codes[row] == post) posts.push_back(row);
      }
      batch.keep(posts);
    };
    RequestReader reader(policy, columns);
    const auto keep = [&](const Batch& batch) {
      for (Request request : reader.read(batch)) {
        request.matched &= flows;
        if (request.matched != 0) sorter.add(request);
      }
    };
    scan(columns, span, keep, choose);
  }
};

}  // namespace

int64_t requests_in(const lake::Snapshot& snapshot, TimeSpan span) {
  double rows = 0;
  for (const lake::DataFile& file : files_in(snapshot, span)) {
    const Millis shared = std::min(span.until, file.span.until) - std::max(span.from, file.span.from);
    rows += static_cast<double>(file.rows) * static_cast<double>(shared) /
            static_cast<double>(file.span.length());
  }
  return static_cast<int64_t>(rows);
}

// The requests are sorted by client, so only one client's history is in memory at a time.
void scan_stored(const lake::Snapshot& snapshot, const Policy& policy, Piece piece, RequestSorter& sorter,
                 const ScanVisitors& visitors) {
  const std::function<void()>& check_cancelled = visitors.check_cancelled;
  Gatherer{.snapshot = snapshot,
           .policy = policy,
           .memory = sorter.memory_limit(),
           .check_cancelled = check_cancelled,
           .sorter = sorter}
      .gather(piece);

  const auto within_piece = [&](const VerdictVisitor& visit) -> VerdictVisitor {
    return [&piece, &visit](const Verdict& verdict) {
      if (visit && piece.span.holds(verdict.time) && (!piece.only_long_flows || verdict.flow->is_long())) {
        visit(verdict);
      }
    };
  };
  const Scorer scorer(policy.scoring, within_piece(visitors.verdict), within_piece(visitors.spared));
  Client client(0);
  ClientHistory history;
  BlockCount block;
  uint16_t since_check = 0;
  sorter.drain([&](const Request& request, bool is_marker) {
    if (++since_check == 0) check_cancelled();
    if (request.client != client) {
      scorer.score_open_steps(client, history, block);
      history = {};
      if (request.client.block() != client.block()) block = {};
      client = request.client;
    }
    if (is_marker) {
      block.add(round_down(request.time, scorer.timing().pane));
    } else {
      scorer.add(request, history, block);
    }
  });
  scorer.score_open_steps(client, history, block);
}

}  // namespace logsmelt::detect
