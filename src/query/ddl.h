#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/schema.h"
#include "lake/parquet/flavor.h"

namespace logsmelt::query {

enum class Dialect : uint8_t { hive, spark, maxcompute, trino, duckdb };

// The names are in the order of the enum.
inline std::vector<std::string> dialect_names() {
  return {"hive", "spark", "maxcompute", "trino", "duckdb"};
}

struct DdlTarget {
  Dialect dialect;
  std::string location;    // the lake's URL or absolute path
  std::string database{};  // if empty, the session's current database
  lake::ParquetFlavor flavor = lake::ParquetFlavor::standard;
  bool is_delta = false;  // `location` is where the lake is published
};

// The statements that come once, before the tables. Throws if the engine cannot read such tables.
std::string ddl_preamble(const DdlTarget& target);
// Declares an external table over the table's folder, and registers its partitions.
std::string table_ddl(const Schema& schema, bool has_files, const DdlTarget& target);

}  // namespace logsmelt::query
