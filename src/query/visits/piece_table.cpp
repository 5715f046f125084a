#include "query/visits/piece_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "query/derived_files.h"
#include "query/derived_table.h"
#include "query/sql_text.h"
#include "query/views.h"
#include "query/visits/pieces.h"

namespace logsmelt::query {
namespace {

constexpr const char* kPieceRows = "_piece_rows";
// Small days that are not wanted stay up to this many rows of `hits`, because the next query may want them.
constexpr int64_t kSpareRows = 1'000'000;

Path pieces_file(const lake::Snapshot& snapshot, Day day, std::string_view fingerprint) {
  return derived_folder(snapshot.root, day) / fmt::format("{}.{}.cache", kPiecesFile, fingerprint);
}

std::string is_on_days(const DayFingerprints& days) {
  return fmt::format("day_number IN (-2147483649{}{})", days.empty() ? "" : ", ",
                     fmt::join(std::views::keys(days), ", "));
}

}  // namespace

bool keep_pieces(const lake::Snapshot& snapshot, const JudgedDay& day, std::string_view fingerprint,
                 size_t memory) try {
  if (std::ssize(day.marks.marks()) < kRowsWorthDeriving) return false;
  const Path file = pieces_file(snapshot, day.day, fingerprint);
  if (is_whole_parquet(file)) return true;
  DerivedTable table(file, piece_schema());
  find_pieces(day, *schema_of(snapshot, lake::kScoredTable), memory,
              [&](std::span<const Column> columns, size_t rows) { table.write(columns, rows); });
  table.finish();
  return true;
} catch (const Error&) {
  return false;
}

void PieceTable::fill(DuckDb& database, const lake::Snapshot& snapshot, const DayFingerprints& wanted,
                      size_t memory, const std::function<JudgedDay(Day)>& judge) {
  const std::map<Day, int64_t> rows = rows_by_day(snapshot);
  int64_t spare_rows = 0;
  std::erase_if(in_table_, [&](const auto& day) {
    if (wanted.contains(day.first)) return wanted.at(day.first) != day.second;
    return !rows.contains(day.first) || (spare_rows += rows.at(day.first)) > kSpareRows;
  });
  std::vector<std::string> columns;
  for (const Field& field : piece_schema().fields) {
    columns.push_back(fmt::format("{} {}", field.name, sql_name(field.type)));
  }
  // This also drops what a failed query has left.
  database.execute(in_table_.empty()
                       ? fmt::format("CREATE OR REPLACE TABLE {} ({})", kPieceRows, join(columns, ", "))
                       : fmt::format("DELETE FROM {} WHERE NOT {}", kPieceRows, is_on_days(in_table_)));

  std::vector<std::string> files;
  for (const auto& [day, fingerprint] : wanted) {
    if (in_table_.contains(day)) continue;
    const Path file = pieces_file(snapshot, day, fingerprint);
    if (!is_whole_parquet(file)) {
      const JudgedDay judged = judge(day);
      if (!keep_pieces(snapshot, judged, fingerprint, memory)) {
        find_pieces(
            judged, *schema_of(snapshot, lake::kScoredTable), memory,
            [&](std::span<const Column> some, size_t count) { database.append(kPieceRows, some, count); });
        in_table_[day] = fingerprint;
        continue;
      }
    }
    files.push_back(sql_glob(file));
  }
  std::string select = fmt::format("FROM {} WHERE {}", kPieceRows, is_on_days(wanted));
  if (!files.empty()) {
    select += fmt::format(" UNION ALL FROM read_parquet([{}], hive_partitioning = false)", join(files, ", "));
  }
  database.execute(fmt::format(
      "CREATE OR REPLACE VIEW _pieces AS SELECT *, DATE '1970-01-01' + day_number::INTEGER AS date FROM ({})",
      select));
}

}  // namespace logsmelt::query
