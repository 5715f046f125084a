#include "query/views.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "query/sql_text.h"

namespace logsmelt::query {
namespace {

std::string column_list(const Schema& schema, std::string_view stored_columns, lake::ParquetFlavor flavor) {
  const std::vector<std::string_view> stored = split(stored_columns, ',');
  std::string list;
  for (const Field& field : schema.fields) {
    if (!std::ranges::contains(stored, field.name)) {
      list += fmt::format("NULL::{} AS {}, ", sql_name(field.type), sql_identifier(field.name));
    } else if (field.type == Type::timestamp && flavor == lake::ParquetFlavor::hive2) {
      list += sql_instant_of_int96(field.name) + ", ";
    } else {
      list += sql_identifier(field.name) + ", ";
    }
  }
  return list;
}

// Stands for a damaged file. It fails when it runs, and a condition on the day keeps it from running.
std::string select_damaged(const Schema& schema, Day day, std::string_view message) {
  std::string columns;
  for (const Field& field : schema.fields) {
    columns += fmt::format("_failure::{} AS {}, ", sql_name(field.type), sql_identifier(field.name));
  }
  const std::string date = format_day(day);
  return fmt::format(
      "SELECT {}'{}{}' AS ym, '{}' AS day, {} AS date FROM (SELECT error({})::VARCHAR AS _failure) WHERE "
      "_failure IS NULL",
      columns, date.substr(0, 4), date.substr(5, 2), date.substr(8), sql_date(day), sql_string(message));
}

}  // namespace

Zone zone_of(const lake::Snapshot& snapshot) {
  return Zone::named(snapshot.settings.at(std::string(lake::kZoneSetting)));
}

const Schema* schema_of(const lake::Snapshot& snapshot, std::string_view table) {
  const auto found = std::ranges::find(snapshot.schemas, table, &Schema::table);
  return found == snapshot.schemas.end() ? nullptr : &*found;
}

std::vector<lake::DataFile> files_of(const lake::Snapshot& snapshot, std::string_view table,
                                     const lake::FileFilter& days) {
  std::vector<lake::DataFile> files;
  std::ranges::copy_if(snapshot.files, std::back_inserter(files), [&](const lake::DataFile& file) {
    return days.has_day(file.day) && file.table == table;
  });
  return files;
}

std::optional<lake::Snapshot> without_damage_outside(const lake::Snapshot& snapshot,
                                                     const lake::FileFilter& days) {
  if (snapshot.damaged.empty()) return std::nullopt;
  lake::Snapshot rest = snapshot.without_lock();
  std::erase_if(rest.files, [&](const lake::DataFile& file) {
    return snapshot.damaged.contains(file.name) && !days.has_day(file.day);
  });
  return rest;
}

Path intact_path(const lake::Snapshot& snapshot, const lake::DataFile& file) {
  if (snapshot.damaged.contains(file.name)) throw failure(snapshot.damaged.at(file.name)).hint(kRepairHint);
  return snapshot.root / file.relative_path();
}

std::map<Day, int64_t> rows_by_day(const lake::Snapshot& snapshot) {
  std::map<Day, int64_t> rows;
  for (const lake::DataFile& file : snapshot.files) {
    if (file.table == lake::kScoredTable) rows[file.day] += file.rows;
  }
  return rows;
}

int64_t rows_in(std::span<const lake::DataFile> files) {
  int64_t rows = 0;
  for (const lake::DataFile& file : files) rows += file.rows;
  return rows;
}

TimeSpan span_of(std::span<const lake::DataFile> files) {
  TimeSpan span = files.front().span;
  for (const lake::DataFile& file : files) span.extend(file.span);
  return span;
}

std::string fingerprint_of(std::string method, std::span<const lake::DataFile> files) {
  for (const lake::DataFile& file : files) method += file.name;
  return fmt::format("{:016x}", XXH3_64bits(method.data(), method.size()));
}

std::string select_files(const lake::Snapshot& snapshot, const Schema& schema,
                         std::span<const lake::DataFile> files, bool with_marks) {
  // Files with the same columns are read together. union_by_name would have to open every file's footer.
  std::map<std::string, std::vector<std::string>> paths;
  std::vector<std::string> selects;
  std::set<Day> damaged_days;
  for (const lake::DataFile& file : files) {
    if (with_marks || !snapshot.damaged.contains(file.name)) {
      paths[file.columns].push_back(sql_glob(intact_path(snapshot, file)));
    } else if (damaged_days.insert(file.day).second) {
      selects.push_back(select_damaged(schema, file.day, snapshot.damaged.at(file.name)));
    }
  }
  if (files.empty()) {
    return fmt::format("SELECT {}{}NULL::VARCHAR AS ym, NULL::VARCHAR AS day, NULL::DATE AS date WHERE false",
                       with_marks ? "0::BIGINT AS _mark, " : "",
                       column_list(schema, "", lake::ParquetFlavor::standard));
  }
  for (const auto& [columns, same_columns] : paths) {
    selects.push_back(select_by_day((with_marks ? "_mark(_stored_in, file_row_number) AS _mark, " : "") +
                                        column_list(schema, columns, lake::flavor_of(snapshot.settings)),
                                    same_columns,
                                    with_marks ? ", filename = '_stored_in', file_row_number = true" : ""));
  }
  return join(selects, " UNION ALL ");
}

std::string select_by_day(std::string_view columns, std::span<const std::string> globs,
                          std::string_view options) {
  return fmt::format(
      "SELECT {}ym, day, make_date(ym::INTEGER // 100, ym::INTEGER % 100, day::INTEGER) AS date "
      "FROM read_parquet([{}], hive_partitioning = true, hive_types = {{ym: VARCHAR, day: VARCHAR}}, "
      "hive_types_autocast = false{})",
      columns, join(globs, ", "), options);
}

}  // namespace logsmelt::query
