#include "query/summaries/summaries.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <deque>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"
#include "engine/steps/pages/visit_settings.h"
#include "query/classified.h"
#include "query/summaries/summary_writer.h"
#include "query/views.h"
#include "query/visits/settings.h"

namespace logsmelt::query {
namespace {

constexpr std::string_view kSummaryVersion = "6";  // of the file contents

bool folds_ids(const lake::Snapshot& snapshot) {
  return setting_of(snapshot, engine::steps::kSiteRoutes).empty();
}

bool covers(const Summary& summary, const lake::Snapshot& snapshot, const Words& words, bool has_kinds) {
  const Schema& hits = *schema_of(snapshot, lake::kScoredTable);
  std::vector<std::string> kept = Schema{.table = {}, .fields = summary.keys(hits)}.names();
  // A report that does not judge visits sees `is_page` and `path` as they are stored.
  if (has_kinds) {
    kept.emplace_back("is_page");
  } else if (!setting_of(snapshot, engine::steps::kPageKeys).empty()) {
    std::erase(kept, "path");
  }
  if ((words.contains("route") || words.contains("route_of")) && !std::ranges::contains(kept, "path")) {
    return false;
  }
  if (summary.only_routes) std::erase(kept, "path");

  std::vector<std::string> unavailable = hits.names();
  // The first three let a condition refer to any column. "minute" is finer than the stored times.
  unavailable.insert(unavailable.end(), {"columns", "history", "#", "minute"});
  return std::ranges::none_of(unavailable, [&](const std::string& column) {
    return words.contains(column) && !std::ranges::contains(kept, column);
  });
}

// Rows of `hits` with the columns of a summary, each with the weight 1.
std::string select_like(const Summary& summary, const lake::Snapshot& snapshot,
                        std::span<const lake::DataFile> files, bool has_kinds) {
  const Schema& hits = *schema_of(snapshot, lake::kScoredTable);
  std::string columns = "ym, day, date, is_page, 1::BIGINT AS _weight, bytes, ts";
  for (const Field& key : summary.keys(hits)) columns += ", " + key.name;
  if (summary.has_clients) {
    columns += ", CASE WHEN is_page THEN _pair_hash(client_ip, user_agent) | 1 END AS _visitor, " +
               std::string(kAddressColumns);
  }
  if (has_kinds) {
    constexpr std::array kConditions{"true", "is_page", "status IN (404, 410)"};
    return fmt::format("SELECT {}, _is_crawler AS is_crawler, _kind, _reason, _is_proxied FROM ({}) WHERE {}",
                       columns, select_judged(snapshot, files),
                       kConditions[std::to_underlying(summary.rows)]);
  }
  return fmt::format(
      "WITH selected AS NOT MATERIALIZED ({}), {} SELECT {}, is_crawler FROM classified",
      select_files(snapshot, hits, files),
      classified_sql(snapshot.schemas, sql_date(files.front().day), sql_date(files.back().day)), columns);
}

struct StoredDay {
  std::vector<lake::DataFile> files;
  int64_t rows = 0;
  std::string visits_fingerprint;  // which covers the day's own files and its verdicts too
  std::string fingerprint;
  Path folder;

  [[nodiscard]] Path path_of(const Summary& summary) const {
    return folder / fmt::format("{}.{}.parquet", summary.name, fingerprint);
  }
  [[nodiscard]] bool has(const Summary& summary) const { return access(path_of(summary).c_str(), R_OK) == 0; }
  [[nodiscard]] bool has_all() const {
    return std::ranges::all_of(kSummaries, std::bind_front(&StoredDay::has, this));
  }
};

std::map<Day, StoredDay> stored_days(const lake::Snapshot& snapshot, const lake::FileFilter& days) {
  std::map<Day, StoredDay> stored;
  for (lake::DataFile& file : files_of(snapshot, lake::kScoredTable, days)) {
    stored[file.day].files.push_back(std::move(file));
  }
  const DayFingerprints visits = visit_fingerprints(snapshot, days);
  for (auto& [day, entry] : stored) {
    entry.rows = rows_in(entry.files);
    entry.visits_fingerprint = visits.at(day);
    entry.fingerprint = fingerprint_of(
        fmt::format("{} {} {} {}", kSummaryVersion, schema_of(snapshot, lake::kScoredTable)->fields.size(),
                    folds_ids(snapshot), visits.at(day)),
        {});
    entry.folder = derived_folder(snapshot.root, day);
  }
  return stored;
}

// These share one pass over the day's rows.
void write_summaries(std::span<const Summary> summaries, const lake::Snapshot& snapshot,
                     const StoredDay& stored, const JudgedDay& judged, size_t memory) {
  const Schema& hits = *schema_of(snapshot, lake::kScoredTable);
  std::deque<SummaryWriter> writers;
  for (const Summary& summary : summaries) {
    if (stored.has(summary)) continue;
    writers.emplace_back(summary, hits, stored.path_of(summary), memory / 4 / summaries.size(),
                         folds_ids(snapshot));
  }
  if (writers.empty()) return;
  judged.scan(
      SummaryWriter::columns_for(summaries, hits), memory / 4,
      [&](const JudgedDay::Rows& rows) {
        for (SummaryWriter& writer : writers) writer.add(rows);
      },
      [&] {
        for (SummaryWriter& writer : writers) writer.flush();
      });
  for (SummaryWriter& writer : writers) writer.finish();
}

}  // namespace

std::map<Day, std::string> unsummarised_days(const lake::Snapshot& snapshot) {
  std::map<Day, std::string> days;
  for (const auto& [day, stored] : stored_days(snapshot, {})) {
    if (stored.rows >= kRowsWorthDeriving && !stored.has_all()) days[day] = stored.fingerprint;
  }
  return days;
}

void summarise(const lake::Snapshot& snapshot, VisitTables& visits, Day day, Resources resources) {
  const std::span<const Summary> all = kSummaries;
  const auto of_clients = std::ranges::find_if(all, &Summary::has_clients);
  const std::map<Day, StoredDay> days = stored_days(snapshot, {.from = day, .to = day});
  if (days.empty()) return;
  const StoredDay& stored = days.at(day);
  const JudgedDay judged = visits.judge_day(snapshot, day, stored.visits_fingerprint);
  const size_t memory = resources.memory / 4 * 3 / std::min<size_t>(resources.threads, 3);
  const std::array<std::function<void()>, 3> passes{
      [&] { write_summaries({of_clients, all.end()}, snapshot, stored, judged, memory); },
      [&] { keep_pieces(snapshot, judged, stored.visits_fingerprint, memory / 2); },
      [&] { write_summaries({all.begin(), of_clients}, snapshot, stored, judged, memory); }};
  run_tasks(passes.size(), resources.threads, [&](size_t pass, size_t /*worker*/) { passes[pass](); });
}

std::optional<Summarised> select_summarised(const lake::Snapshot& snapshot,
                                            std::span<const std::string> names, const Words& words,
                                            const lake::FileFilter& days, std::span<const TimeRange> ranges,
                                            bool has_kinds) {
  for (const std::string& name : names) {
    const auto summary = std::ranges::find(kSummaries, name, &Summary::name);
    ensure(summary != kSummaries.end());
    if (!covers(*summary, snapshot, words, has_kinds)) continue;

    std::vector<Day> partial_days;
    for (const TimeRange& range : ranges) {
      partial_days.append_range(
          range.partial_days(summary->has_quarters ? std::optional(kQuarterHour) : std::nullopt));
    }
    std::vector<std::string> paths;
    std::vector<lake::DataFile> others;
    int64_t surplus = 0;  // summarised rows minus the other rows
    for (const auto& [day, stored] : stored_days(snapshot, days)) {
      const bool is_summarised = stored.has(*summary) && !std::ranges::contains(partial_days, day);
      if (is_summarised) paths.push_back(sql_glob(stored.path_of(*summary)));
      if (!is_summarised) others.append_range(stored.files);
      surplus += is_summarised ? stored.rows : -stored.rows;
    }
    if (surplus < 0 || paths.empty()) continue;
    std::string sql = select_by_day("* EXCLUDE (ym, day), ", paths);
    if (!others.empty()) {
      sql += fmt::format(" UNION ALL BY NAME ({})", select_like(*summary, snapshot, others, has_kinds));
    }
    return Summarised{.sql = std::move(sql), .other_files = std::move(others)};
  }
  return std::nullopt;
}

}  // namespace logsmelt::query
