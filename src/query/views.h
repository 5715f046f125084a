#pragma once

#include <span>
#include <string>
#include <vector>

#include "lake/lake.h"

namespace logsmelt::query {

Zone zone_of(const lake::Snapshot& snapshot);
// Returns null if there is no such table.
const Schema* schema_of(const lake::Snapshot& snapshot, std::string_view table);
std::vector<lake::DataFile> files_of(const lake::Snapshot& snapshot, std::string_view table,
                                     const lake::FileFilter& days = {});

// Visits are judged with evidence from other days. This returns the snapshot without the damaged files of
// those days, so that a report on `days` can still answer. Returns nothing if no file is damaged.
std::optional<lake::Snapshot> without_damage_outside(const lake::Snapshot& snapshot,
                                                     const lake::FileFilter& days);

constexpr const char* kRepairHint =
    "run `logsmelt repair`. Until then, queries on other days and tables work";
// Throws if the file is known to be damaged.
Path intact_path(const lake::Snapshot& snapshot, const lake::DataFile& file);

// Of `hits`.
std::map<Day, int64_t> rows_by_day(const lake::Snapshot& snapshot);
int64_t rows_in(std::span<const lake::DataFile> files);
// From the oldest row to the newest. There must be a file.
TimeSpan span_of(std::span<const lake::DataFile> files);
// Names a result that is computed from these files in this way.
std::string fingerprint_of(std::string method, std::span<const lake::DataFile> files);

// Reports count addresses by these two.
constexpr std::string_view kAddressColumns =
    "ipv4_number(client_ip) AS _ipv4, CASE WHEN _ipv4 IS NULL THEN client_ip END AS _other_ip";

// The SELECT that defines a table's view. It lists the files by name and never uses a wildcard. It returns
// every column that the table has ever had, then `ym` and `day` as text, and the local `date`.
// `with_marks` adds `_mark`; see MarkTable.
std::string select_files(const lake::Snapshot& snapshot, const Schema& schema,
                         std::span<const lake::DataFile> files, bool with_marks = false);
// A SELECT of `columns`, then `ym`, `day` and `date`, from files in the folders of their days. `options` are
// more arguments for read_parquet(), each after a comma.
std::string select_by_day(std::string_view columns, std::span<const std::string> globs,
                          std::string_view options = "");

}  // namespace logsmelt::query
