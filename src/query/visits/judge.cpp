#include "query/visits/judge.h"

#include <malloc.h>

#include <deque>

#include "core/error.h"
#include "core/parallel.h"
#include "lake/parquet/column_scan.h"
#include "query/derived_files.h"
#include "query/views.h"
#include "query/visits/day_facts.h"
#include "query/visits/history_cache.h"
#include "query/visits/past.h"
#include "query/visits/slice_reader.h"

namespace logsmelt::query {
namespace {

// Set in a row's item once that holds the number of its visit, and no longer the first row of its part.
constexpr uint32_t kNumbered = uint32_t{1} << 31;

struct RowGroup {
  size_t file;
  int number;
  uint32_t first_row;
  uint32_t rows;
};

// A day that has been read, but not judged yet.
struct SlicedDay {
  SlicedDay(const lake::Snapshot& snapshot, const VisitMethod& method, Day day, Resources resources)
      : count(rows_in(files_of(snapshot, lake::kScoredTable, {.from = day, .to = day}))),
        threads(std::min(resources.threads, 1 + static_cast<size_t>(count / kRowsWorthDeriving))),
        store(day, method.gap, count, resources.memory / 8) {
    if (std::cmp_greater_equal(count, kNumbered)) {
      throw failure(format_day(day) + " has too many rows to find its visits");
    }
    Zone zone = zone_of(snapshot);
    const Millis origin = day * kMillisPerDay;
    bounds = {.from = zone.instant_of(origin) - origin,
              .until = zone.instant_of(origin + kMillisPerDay) - origin};
    rows.day = day;
    rows.page_keys = method.page_keys;
    uint32_t first_row = 0;
    for (const lake::DataFile& file : files_of(snapshot, lake::kScoredTable, {.from = day, .to = day})) {
      rows.files.push_back(intact_path(snapshot, file));
      for (int number = 0; const uint32_t size : lake::row_group_sizes(rows.files.back(), file.rows)) {
        groups.push_back(
            {.file = rows.files.size() - 1, .number = number++, .first_row = first_row, .rows = size});
        first_row += size;
      }
    }
    // The threads then finish at about the same time.
    std::ranges::sort(groups, std::greater(), &RowGroup::rows);
  }

  int64_t count;
  size_t threads;
  TimeSpan bounds;  // as offsets
  std::vector<RowGroup> groups;
  JudgedDay rows;
  SliceStore store;
  std::unique_ptr<FlaggedPeriods> flagged;
  std::unique_ptr<DayFacts> facts;
};

// Judges the clients of one bucket.
class BucketJudge {
 public:
  struct Context {
    SlicedDay& day;
    Millis gap;
    std::span<const Activity> tails;  // of the day before
    std::span<const Activity> heads;  // of the day after
    std::array<Past, 2> pasts;        // for visits that begin on this day, and on the day before
  };

  BucketJudge(const Context& context, size_t bucket) : context_(context), bucket_(bucket) {}

  void judge(SliceStore::Client client) {
    context_.day.facts->join_slices(client.slices, visits_);
    const std::span<uint32_t> numbers = context_.day.rows.numbers.as<uint32_t>();
    std::vector<JudgedVisit>& judged = context_.day.rows.visits[bucket_];
    auto part = client.parts.begin();
    for (const Activity& visit : visits_) {
      if (judged.size() >> JudgedDay::kIndexBits != 0) throw failure("a day has too many visits");
      const auto number = static_cast<uint32_t>((bucket_ << JudgedDay::kIndexBits) | judged.size());
      for (; part != client.parts.end() && (*part)->first <= visit.last; ++part) {
        numbers[(*part)->first_row] = number | kNumbered;
      }
      judged.push_back(judge(visit));
    }
  }

  DayMarks::Totals totals;

 private:
  // Adds the visit of the same client that is `days` away, if the pause between them is short enough.
  bool join(std::span<const Activity> others, int days, Activity& visit) const {
    const auto found = std::ranges::lower_bound(others, visit.client, {}, &Activity::client);
    if (found == others.end() || found->client != visit.client) return false;
    Activity other = *found;
    other.shift(days);
    if ((days < 0 ? visit.first - other.last : other.first - visit.last) >= context_.gap) return false;
    visit.add(other);
    return true;
  }

  bool is_regular(uint64_t client, size_t past) {
    std::optional<HashSet>& renderers = renderers_[past];
    if (!renderers) {
      const uint64_t within = UINT64_MAX / context_.day.store.buckets();
      renderers = context_.pasts[past].renderers(client & ~within, client | within);
    }
    return renderers->contains(client);
  }

  JudgedVisit judge(const Activity& own) {
    Activity visit = own;
    const TimeSpan bounds = context_.day.bounds;
    const bool continues = own.first - bounds.from < context_.gap && join(context_.tails, -1, visit);
    const bool is_continued = bounds.until - own.last <= context_.gap && join(context_.heads, 1, visit);
    const size_t past = continues ? 1 : 0;
    const Millis origin = context_.day.rows.day * kMillisPerDay;
    Evidence evidence = context_.pasts[past].evidence_about(visit);
    evidence.is_regular = is_regular(visit.client, past);
    evidence.is_flagged = context_.day.flagged->overlaps(
        visit.address, {.from = origin + visit.first, .until = origin + visit.last + 1});
    const Judgement judgement = judge_visit(evidence);

    const bool is_bot = visit.has(trait::kBot);
    const bool is_proxied = evidence.is_proxied && !is_bot;
    if (!is_bot && visit.pages > 0) {
      ++totals.visits;
      totals.proxied += is_proxied ? 1 : 0;
    }
    return {.shown = judgement.shown,
            .mark = static_cast<Mark>(judgement.reason |
                                      (std::to_underlying(judgement.kind) << mark::kKindShift) |
                                      (is_proxied ? mark::kProxied : 0)),
            .is_bot = is_bot,
            .continues = continues,
            .is_continued = is_continued,
            .first = own.first,
            .requests = own.requests};
  }

  const Context& context_;
  size_t bucket_;
  std::vector<Activity> visits_;
  std::array<std::optional<HashSet>, 2> renderers_;
};

// A part's first row comes before its other rows, and in the same row group.
void number_rows(JudgedDay& day, size_t begin, size_t end) {
  const std::span<uint32_t> numbers = day.numbers.as<uint32_t>();
  const std::span<Mark> marks = day.marks.marks();
  constexpr size_t kAhead = 16;
  for (size_t row = begin; row < end; ++row) {
    if (row + kAhead < end && (numbers[row + kAhead] & kNumbered) != 0) {
      __builtin_prefetch(&day.visit(numbers[row + kAhead] & ~kNumbered));
    }
    const uint32_t item = numbers[row];
    numbers[row] = (item & kNumbered) != 0 ? item & ~kNumbered : numbers[item];
    marks[row] |= day.visit(numbers[row]).mark;
  }
}

}  // namespace

class Judge::State {
 public:
  explicit State(Resources resources) : resources_(resources) {}

  JudgedDay judge(const lake::Snapshot& snapshot, Day day) {
    const VisitMethod method(snapshot);
    const Day first = day - 1 - kHistoryDays;
    histories_.keep_only(first, day + 1);
    std::unique_ptr<SlicedDay> own = std::move(next_);
    if (own && own->rows.day != day) own.reset();
    for (Day earlier = first; earlier < day; ++earlier) {
      if (!histories_.load(snapshot, method, earlier)) slice(snapshot, method, earlier, false);
    }
    if (!own) own = slice(snapshot, method, day, true);
    if (!histories_.load(snapshot, method, day + 1)) next_ = slice(snapshot, method, day + 1, true);
    judge_clients(*own, method);
    run_tasks(own->groups.size(), own->threads, [&](size_t index, size_t /*worker*/) {
      const RowGroup& group = own->groups[index];
      number_rows(own->rows, group.first_row, group.first_row + group.rows);
    });
    return std::move(own->rows);
  }

  void rest() {
    if (readers_.empty()) return;
    next_.reset();
    readers_.clear();
    malloc_trim(0);  // DuckDB has an allocator of its own, and cannot use what was freed here
  }

 private:
  std::unique_ptr<SlicedDay> slice(const lake::Snapshot& snapshot, const VisitMethod& method, Day day,
                                   bool will_be_judged) {
    auto sliced = std::make_unique<SlicedDay>(snapshot, method, day, resources_);
    JudgedDay& rows = sliced->rows;
    if (will_be_judged) {
      sliced->flagged = std::make_unique<FlaggedPeriods>(snapshot, day, verdicts_);
      rows.marks = DayMarks({DayMarks::size_for(sliced->count), resources_.memory / 16});
      rows.numbers = {static_cast<size_t>(sliced->count) * sizeof(uint32_t), resources_.memory / 8};
    }
    const SliceReader::Target target{.day = day,
                                     .store = sliced->store,
                                     .flagged = sliced->flagged.get(),
                                     .first_rows = rows.numbers.as<uint32_t>(),
                                     .marks = will_be_judged ? rows.marks.marks() : std::span<Mark>()};
    while (readers_.size() < std::min(sliced->threads, sliced->groups.size())) {
      readers_.emplace_back(method, resources_.memory / 4 / resources_.threads);
    }
    run_tasks(sliced->groups.size(), sliced->threads, [&](size_t index, size_t worker) {
      const RowGroup& group = sliced->groups[index];
      readers_[worker].read(rows.files[group.file], group.number, group.first_row, target);
    });
    DayHistory history;
    sliced->facts =
        std::make_unique<DayFacts>(sliced->store, sliced->bounds, method.gap, sliced->threads, history);
    histories_.add(snapshot, method, day, std::move(history));
    return sliced;
  }

  void judge_clients(SlicedDay& sliced, const VisitMethod& method) const {
    const Day day = sliced.rows.day;
    const DayHistories& days = histories_.days();
    const BucketJudge::Context context{.day = sliced,
                                       .gap = method.gap,
                                       .tails = days.at(day - 1).tails,
                                       .heads = days.at(day + 1).heads,
                                       .pasts = {Past(method, days, day), Past(method, days, day - 1)}};
    sliced.rows.visits.resize(sliced.store.buckets());
    std::vector<SliceStore::Scratch> scratch(sliced.threads);
    std::mutex totals_mutex;
    run_tasks(sliced.store.buckets(), sliced.threads, [&](size_t bucket, size_t worker) {
      BucketJudge judge(context, bucket);
      sliced.store.read(bucket, scratch[worker], [&](SliceStore::Client client) { judge.judge(client); });
      const std::scoped_lock lock(totals_mutex);
      sliced.rows.marks.totals().visits += judge.totals.visits;
      sliced.rows.marks.totals().proxied += judge.totals.proxied;
    });
  }

  Resources resources_;
  HistoryCache histories_;
  FlaggedPeriods::ReadFiles verdicts_;
  std::deque<SliceReader> readers_;
  std::unique_ptr<SlicedDay> next_;
};

Judge::Judge(Resources resources) : state_(std::make_unique<State>(resources)) {}

Judge::~Judge() = default;

JudgedDay Judge::judge(const lake::Snapshot& snapshot, Day day) {
  return state_->judge(snapshot, day);
}

void Judge::rest() {
  state_->rest();
}

}  // namespace logsmelt::query
