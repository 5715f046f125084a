#include "lake/maintenance/expire.h"

#include <algorithm>
#include <charconv>

#include "core/error.h"
#include "lake/line_time.h"

namespace logsmelt::lake {
namespace {

// The key is this prefix and a table. With no table, it stands for the days that were pruned before the lake
// kept them by table.
constexpr std::string_view kPrunedSetting = "pruned_before:";
constexpr const char* kRejectsTable = "rejects";

void add_files(std::span<const DataFile> files, ExpiredTables& tables) {
  for (const DataFile& file : files) {
    Expired& expired = tables[file.table];
    expired.days.insert(file.day);
    ++expired.files;
    expired.bytes += static_cast<uint64_t>(file.bytes);
    expired.rows += static_cast<uint64_t>(file.rows);
  }
}

struct OldRejects {
  std::vector<DataFile> whole;
  std::vector<DataFile> partial;
};

// What each file of rejects has of the old days. A file never changes, so it is read only once.
struct RejectScan {
  std::set<Day> days;
  int64_t rows = 0;
};
using RejectScans = std::map<Path, RejectScan>;

OldRejects find_old_rejects(Lake& lake, Day first, WriterLimits limits, RejectScans& scans,
                            ExpiredTables& tables) {
  const Schema columns{
      .table = kRejectsTable,
      .fields = {{.name = "rejected_at", .type = Type::timestamp}, {.name = "record", .repeats = false}}};
  ParquetReader reader(columns, limits.memory / 2);
  Zone zone = lake.zone();
  const auto scan_file = [&](const DataFile& file) {
    RejectScan scan;
    reader.read(lake.root() / file.relative_path(), file, [&](const Batch& batch, LogId /*log*/) {
      for (Row row = 0; row < batch.rows(); ++row) {
        const Day day = day_of_reject(batch, row, zone);
        if (day >= first) continue;
        scan.days.insert(day);
        ++scan.rows;
      }
    });
    return scan;
  };
  OldRejects old;
  for (DataFile& file : lake.files({.table = kRejectsTable, .from = first})) {
    const auto [scan, is_new] = scans.try_emplace(file.relative_path());
    if (is_new) scan->second = scan_file(file);
    const auto& [days, rows] = scan->second;
    if (rows == 0) continue;
    Expired& expired = tables[kRejectsTable];
    expired.days.insert_range(days);
    expired.rows += static_cast<uint64_t>(rows);
    if (rows == file.rows) {
      ++expired.files;
      expired.bytes += static_cast<uint64_t>(file.bytes);
    }
    (rows == file.rows ? old.whole : old.partial).push_back(std::move(file));
  }
  return old;
}

Day latest_pruned_before(Lake& lake) {
  const LogRegistry logs = lake.catalog().logs();
  Day day = INT32_MIN;
  for (const LogRegistry::Count& count : logs.counts()) {
    day = std::max(day, logs.find(count.log).pruned_before.value_or(day));
  }
  return day;
}

// With `has_rejects`, a line of these days must not come back as a reject either.
LakeSettings pruned_settings(Lake& lake, const ExpiredTables& tables, bool has_rejects) {
  const LakeSettings stored = lake.catalog().settings();
  const std::string prefix(kPrunedSetting);
  const PrunedDays known(stored);
  LakeSettings changed;
  Day earlier = INT32_MIN;
  if (!tables.empty() && !stored.contains(prefix)) {
    earlier = latest_pruned_before(lake);
    changed[prefix] = std::to_string(earlier);
  }
  const auto raise = [&](const std::string& table, Day day) {
    if (day > std::max(earlier, known.first_day(table))) changed[prefix + table] = std::to_string(day);
  };
  Day latest = INT32_MIN;
  for (const auto& [table, expired] : tables) {
    raise(table, *expired.days.rbegin() + 1);
    latest = std::max(latest, *expired.days.rbegin() + 1);
  }
  if (has_rejects) raise(kRejectsTable, latest);
  return changed;
}

void record_pruned(Lake& lake, const ExpiredTables& tables, bool has_rejects) {
  const LakeSettings changed = pruned_settings(lake, tables, has_rejects);
  if (!changed.empty()) ensure(lake.catalog().commit({.settings = changed}));
}

Error query_in_the_way() {
  return failure("a long query is in the way");
}

void remove_old_rejects(Lake& lake, Day first, WriterLimits limits, RejectScans& scans, ExpiredTables& tables,
                        const ShouldCancel& should_cancel) {
  const OldRejects old = find_old_rejects(lake, first, limits, scans, tables);
  if (old.whole.empty() && old.partial.empty()) return;
  Staging staging(lake);
  Commit commit{.settings = pruned_settings(lake, tables, true), .retired = old.whole};
  Zone zone = lake.zone();
  const auto keep_recent = [&](Batch& batch, LogId /*log*/) {
    Buffer<Row> kept;
    for (Row row = 0; row < batch.rows(); ++row) {
      if (day_of_reject(batch, row, zone) >= first) kept.push_back(row);
    }
    batch.keep(kept);
  };
  Rewriter{.lake = lake, .staging = staging, .limits = limits}.rewrite(
      old.partial, lake.catalog().schema(kRejectsTable), keep_recent, commit);
  if (!staging.commit(commit, should_cancel)) throw query_in_the_way();
}

ExpiredTables delete_old_days(Lake& lake, const std::optional<std::string>& table, Day first,
                              WriterLimits limits, RejectScans scans, const ShouldCancel& should_cancel) {
  const auto lock = lake.lock_maintenance(should_cancel);
  if (!lock) throw failure("another command is rewriting the lake");
  const FileFilter filter{.table = table, .to = first - 1};
  const bool has_rejects = table.value_or(kRejectsTable) == kRejectsTable;
  try {
    ExpiredTables planned;
    add_files(lake.catalog().files(filter), planned);
    record_pruned(lake, planned, has_rejects);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a full disk has room after the prune
  }
  ExpiredTables tables;
  const auto pruned = lake.prune(filter, should_cancel);
  if (!pruned) throw query_in_the_way();
  add_files(*pruned, tables);
  record_pruned(lake, tables, has_rejects);
  if (has_rejects) remove_old_rejects(lake, first, limits, scans, tables, should_cancel);
  return tables;
}

ExpiredTables find_old_days(Lake& lake, const std::optional<std::string>& table, Day first,
                            WriterLimits limits, RejectScans& scans) {
  const Snapshot keeps_files = lake.snapshot();
  ExpiredTables tables;
  add_files(lake.catalog().files({.table = table, .to = first - 1}), tables);
  if (table.value_or(kRejectsTable) == kRejectsTable) find_old_rejects(lake, first, limits, scans, tables);
  return tables;
}

}  // namespace

ExpiredTables expire(Lake& lake, const std::optional<std::string>& table, Day first, WriterLimits limits,
                     const ShouldCancel& should_cancel) {
  return delete_old_days(lake, table, first, limits, {}, should_cancel);
}

ExpiredTables expire_if_due(Lake& lake, const std::string& table, Day first, WriterLimits limits,
                            const ShouldCancel& should_cancel) {
  RejectScans scans;
  if (find_old_days(lake, table, first, limits, scans).empty()) return {};
  return delete_old_days(lake, table, first, limits, std::move(scans), should_cancel);
}

ExpiredTables find_expired(Lake& lake, const std::optional<std::string>& table, Day first,
                           WriterLimits limits) {
  RejectScans scans;
  return find_old_days(lake, table, first, limits, scans);
}

PrunedDays::PrunedDays(const LakeSettings& settings) {
  for (const auto& [key, value] : settings) {
    if (!key.starts_with(kPrunedSetting)) continue;
    std::from_chars(value.data(), value.data() + value.size(),
                    first_days_[key.substr(kPrunedSetting.size())]);
  }
}

Day PrunedDays::first_day(const std::string& table, Day pruned_before) const {
  return first_days_.empty() ? pruned_before : std::min(pruned_before, first_day(table));
}

Day PrunedDays::first_day(const std::string& table) const {
  const auto found = first_days_.find(first_days_.contains(table) ? table : "");
  return found == first_days_.end() ? INT32_MIN : found->second;
}

Day day_of_reject(const Batch& rejects, Row row, Zone& zone) {
  const Millis read_at = rejects[0].integers[row];
  const std::string_view line = rejects[rejects.schema().index_of("record")].text(row);
  return zone.day_of(std::min(read_at, time_in_line(line, zone).value_or(read_at)));
}

}  // namespace logsmelt::lake
