#include "query/visits/flagged_periods.h"

#include <algorithm>
#include <ranges>

#include "lake/parquet/column_scan.h"
#include "query/classified.h"
#include "query/views.h"

namespace logsmelt::query {
namespace {

using Period = FlaggedPeriods::Period;

void merge_overlapping(std::vector<Period>& periods) {
  std::ranges::sort(periods, {}, [](const Period& each) { return std::pair(each.address, each.span.from); });
  size_t count = 0;
  for (const Period& period : periods) {
    Period* last = count == 0 ? nullptr : &periods[count - 1];
    if (last != nullptr && last->address == period.address && period.span.from <= last->span.until) {
      last->span.until = std::max(last->span.until, period.span.until);
    } else {
      periods[count++] = period;
    }
  }
  periods.resize(count);
}

std::vector<Period> periods_in(const Path& file) {
  const Schema columns{.table = {},
                       .fields = {{.name = "ts", .type = Type::timestamp},
                                  {.name = "client_ip", .repeats = false},
                                  {.name = "window_start", .type = Type::timestamp},
                                  {.name = "expires_at", .type = Type::timestamp}}};
  std::vector<Period> periods;
  lake::ColumnScan(columns, SIZE_MAX).read(file, kAllTime, [&](const Batch& batch) {
    for (Row row = 0; row < batch.rows(); ++row) {
      periods.push_back({.address = address_hash(batch[1].text(row)),
                         .span = {.from = batch[2].integers[row], .until = batch[3].integers[row]}});
    }
  });
  merge_overlapping(periods);
  periods.shrink_to_fit();
  return periods;
}

}  // namespace

FlaggedPeriods::FlaggedPeriods(const lake::Snapshot& snapshot, Day day, ReadFiles& read) {
  // The day before and the day after, in any time zone.
  const TimeSpan near{.from = (day - 2) * kMillisPerDay, .until = (day + 3) * kMillisPerDay};
  ReadFiles needed;
  for (const lake::DataFile& file : files_of(snapshot, "verdicts", days_of_verdicts_on(day - 1, day + 1))) {
    const Path path = intact_path(snapshot, file);
    auto earlier = read.extract(file.name);
    const std::vector<Period>& periods = needed[file.name] =
        earlier ? std::move(earlier.mapped()) : periods_in(path);
    std::ranges::copy_if(periods, std::back_inserter(periods_),
                         [&](const Period& period) { return period.span.overlaps(near); });
  }
  read = std::move(needed);
  merge_overlapping(periods_);
  const auto same_address = [](const Period& a, const Period& b) { return a.address == b.address; };
  for (const auto periods : std::views::chunk_by(periods_, same_address)) {
    by_address_.emplace(periods.front().address, periods);
  }
}

bool FlaggedPeriods::overlaps(std::span<const Period> periods, TimeSpan span) {
  const auto next =
      std::ranges::upper_bound(periods, span.from, {}, [](const Period& each) { return each.span.until; });
  return next != periods.end() && next->span.overlaps(span);
}

}  // namespace logsmelt::query
