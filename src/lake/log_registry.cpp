#include "lake/log_registry.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "lake/overlap_registry.h"

#include <random>

namespace logsmelt::lake {
namespace {

constexpr std::string_view kSelectLogs =
    "SELECT id, key, labels, name, tail, pruned_before IS NULL, pruned_before, revision FROM logs";

Labels decode(std::string_view bytes) {
  Labels labels;
  const std::vector<std::string_view> texts = split(bytes, '\0');
  for (size_t i = 0; i + 1 < texts.size(); i += 2) labels.emplace(texts[i], texts[i + 1]);
  return labels;
}

StoredLog stored_log(const Rows& row) {
  return {
      .id = row.integer(0),
      .key = row.text(1),
      .labels = decode(row.text(2)),
      .name = row.text(3),
      .tail = row.text(4),
      .pruned_before = row.integer(5) == 1 ? std::nullopt : std::optional(static_cast<Day>(row.integer(6)))};
}

}  // namespace

// IDs fit in a JSON double. They are random because rejects need the ID before the commit.
LogId new_log_id() {
  std::random_device random;
  return std::uniform_int_distribution<LogId>(1, LogId{1} << 52)(random);
}

std::string encode_labels(const Labels& labels) {
  std::string bytes;
  for (const auto& [name, value] : labels) bytes += fmt::format("{1}{0}{2}{0}", '\0', name, value);
  return bytes;
}

StoredLogs LogRegistry::with_key(std::string_view key) const {
  StoredLogs stored;
  for (Rows row = database_.query(fmt::format("{} WHERE key = ?", kSelectLogs), key); row.next();) {
    stored.logs.push_back(stored_log(row));
    stored.revision += row.integer(7);
  }
  return stored;
}

StoredLog LogRegistry::find(LogId id) const {
  Rows row = database_.query(fmt::format("{} WHERE id = ?", kSelectLogs), id);
  return row.next() ? stored_log(row) : StoredLog{.id = id};
}

std::vector<StoredLog> LogRegistry::all_without_tails() const {
  std::vector<StoredLog> logs;
  for (Rows row = database_.query(fmt::format("{} ORDER BY committed_at, id", kSelectLogs)); row.next();) {
    logs.push_back(stored_log(row));
    std::string().swap(logs.back().tail);
  }
  return logs;
}

OverlapRegistry LogRegistry::overlaps() const {
  return OverlapRegistry(database_);
}

std::vector<Labels> LogRegistry::label_sets() const {
  std::vector<Labels> sets;
  for (Rows row = database_.query("SELECT DISTINCT labels FROM logs"); row.next();) {
    sets.push_back(decode(row.text(0)));
  }
  return sets;
}

std::optional<std::string> LogRegistry::advances(const StoredLog& log) const {
  std::optional<std::string> bytes;
  Rows row = database_.query(
      "SELECT advance FROM logs LEFT JOIN advances ON log_id = logs.id WHERE logs.id = ? AND tail = ? "
      "ORDER BY advances.id",
      log.id, Blob{log.tail});
  while (row.next()) (bytes ? *bytes : bytes.emplace()) += row.text(0);
  return bytes;
}

std::optional<SeenFile> LogRegistry::seen_file(const Labels& labels, std::string_view identity) const {
  Rows row = database_.query(
      "SELECT path, version, changed, log_id FROM sightings WHERE labels = ? AND identity = ?",
      Blob{encode_labels(labels)}, identity);
  if (!row.next()) return std::nullopt;
  return SeenFile{.labels = labels,
                  .identity = std::string(identity),
                  .path = row.text(0),
                  .version = row.text(1),
                  .changed = row.integer(2),
                  .log = row.integer(3)};
}

std::vector<Path> LogRegistry::known_paths(const StoredLog& log) const {
  std::vector<Path> paths;
  for (Rows row = database_.query("SELECT path FROM sightings WHERE log_id = ?", log.id); row.next();) {
    paths.emplace_back(row.text(0));
  }
  if (log.is_file() && !std::ranges::contains(paths, Path(log.name))) paths.emplace_back(log.name);
  return paths;
}

std::vector<int64_t> LogRegistry::first_named(const Labels& labels, std::span<const Path> paths,
                                              int64_t now) {
  std::vector<int64_t> times;
  for (const Path& path : paths) {
    times.push_back(database_.integer("SELECT since FROM named_files WHERE labels = ? AND path = ?",
                                      Blob{encode_labels(labels)}, path.string()));
  }
  if (!std::ranges::contains(times, 0)) return times;
  database_.transaction([&] {
    for (const Path& path : paths) {
      database_.execute("INSERT OR IGNORE INTO named_files VALUES (?, ?, ?)", Blob{encode_labels(labels)},
                        path.string(), now);
    }
  });
  std::ranges::replace(times, 0, now);
  return times;
}

std::vector<LogRegistry::Count> LogRegistry::counts() const {
  std::vector<Count> counts;
  for (Rows row = database_.query(
           "SELECT id, name, committed_at, outcome, cause, records FROM ledger JOIN logs ON id = log_id");
       row.next();) {
    counts.emplace_back(row.integer(0), row.text(1), row.text(2), row.text(3), row.text(4), row.integer(5));
  }
  return counts;
}

bool LogRegistry::is_current(const LogChange& change) const {
  const auto is_stored = [&](const SharedLines& lines) {
    return database_.integer("SELECT 1 FROM logs WHERE id = ?", lines.owner) == 1;
  };
  if (!std::ranges::all_of(change.shared, is_stored)) return false;
  return change.log.key.empty() ||
         database_.integer("SELECT sum(revision) FROM logs WHERE key = ?", change.log.key) == change.revision;
}

void LogRegistry::forget_reading(LogId log) {
  for (const std::string_view table : {"advances", "ledger", "sightings"}) {
    database_.execute(fmt::format("DELETE FROM {} WHERE log_id = ?", table), log);
  }
  forget_archives();
  overlaps().forget(log);
}

void LogRegistry::remove(LogId log) {
  // The files of these logs have lines that the lake now lacks, so they must be opened again.
  for (const LogId other : overlaps().sharing_lines_of(log)) {
    database_.execute("UPDATE sightings SET version = '' WHERE log_id = ?", other);
  }
  forget_reading(log);
  database_.execute("DELETE FROM logs WHERE id = ?", log);
}

void LogRegistry::update_position(const LogChange& change) {
  const StoredLog& log = change.log;
  if (change.starts_over) forget_reading(log.id);
  // A file's first revision is the time, so that it never has the revision of a removed log with its key. A
  // stream counts its own commits, from 1.
  database_.execute(
      "INSERT INTO logs VALUES (?1, ?2, ?3, ?4, ?7, ?5, NULL, ?6) ON CONFLICT DO "
      "UPDATE SET labels = ?3, name = ?4, revision = revision + 1, committed_at = ?5, tail = ?6",
      log.id, log.key, Blob{encode_labels(log.labels)}, log.name, format_instant(now()), Blob{log.tail},
      log.is_file() ? now() : 1);
  if (log.pruned_before) {
    database_.execute("UPDATE logs SET pruned_before = max(?1, coalesce(pruned_before, ?1)) WHERE id = ?2",
                      int64_t{*log.pruned_before}, log.id);
  }
  overlaps().add(change);
  if (!change.advance.empty()) {
    database_.execute("INSERT INTO advances VALUES (NULL, ?, ?)", log.id, Blob{change.advance});
  }
}

void LogRegistry::add(const LedgerChange& ledger_change) {
  const auto add_counts = [&](std::string_view outcome, const Ledger::Counts& counts, int64_t sign) {
    for (const auto& [cause, records] : counts) {
      database_.execute(
          "INSERT INTO ledger VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET records = records + ?4",
          ledger_change.log, outcome, cause, sign * static_cast<int64_t>(records));
    }
  };
  add_counts("kept", {{"", ledger_change.added.kept}}, 1);
  add_counts("filtered", ledger_change.added.filtered_by, 1);
  add_counts("rejected", ledger_change.added.rejected_by, 1);
  add_counts("rejected", ledger_change.reprocessed, -1);
  for (const auto& [rule, records] : ledger_change.removed) {
    add_counts("kept", {{"", records}}, -1);
    if (!rule.empty()) add_counts("filtered", {{rule, records}}, 1);
  }
}

void LogRegistry::forget_archives() {
  database_.execute("DELETE FROM sightings WHERE log_id = ?", kNoLog);
}

void LogRegistry::add(const SeenFile& seen_file) {
  // A bucket brings so many logs that their paths need an index. Released catalogs do not have it.
  if (!seen_file.path.starts_with('/')) {
    database_.execute("CREATE INDEX IF NOT EXISTS sightings_by_log ON sightings (log_id)");
  }
  // The log may have been removed since the file was seen.
  database_.execute(
      "INSERT OR REPLACE INTO sightings SELECT ?1, ?2, ?3, ?4, ?5, ?6 "
      "WHERE ?6 = 0 OR EXISTS (SELECT 1 FROM logs WHERE id = ?6)",
      Blob{encode_labels(seen_file.labels)}, seen_file.identity, seen_file.path, seen_file.version,
      seen_file.changed, seen_file.log);
}

}  // namespace logsmelt::lake
