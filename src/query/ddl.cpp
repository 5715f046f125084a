#include "query/ddl.h"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "query/sql_text.h"

namespace logsmelt::query {
namespace {

bool is_like_hive(Dialect dialect) {
  return dialect != Dialect::trino && dialect != Dialect::duckdb;
}

std::string_view type_name(Type type, Dialect dialect) {
  constexpr std::array kHive{"BOOLEAN",   "INT",    "BIGINT",        "DOUBLE",
                             "TIMESTAMP", "STRING", "ARRAY<STRING>", "MAP<STRING,STRING>"};
  // Trino's Hive connector cannot declare a timestamp with a time zone.
  constexpr std::array kTrino{"BOOLEAN",      "INTEGER", "BIGINT",         "DOUBLE",
                              "TIMESTAMP(3)", "VARCHAR", "ARRAY(VARCHAR)", "MAP(VARCHAR, VARCHAR)"};
  if (dialect == Dialect::duckdb) return sql_name(type);
  return (is_like_hive(dialect) ? kHive : kTrino).at(std::to_underlying(type));
}

// Every name is quoted, because each engine reserves different words and a label can have any name.
std::string identifier(std::string_view name, Dialect dialect) {
  return is_like_hive(dialect) ? "`" + replace_all(name, {{"`", "``"}}) + "`" : sql_identifier(name);
}

std::string hive_string(std::string_view text) {
  return "'" + replace_all(text, {{"'", R"(\')"}, {"\\", R"(\\)"}}) + "'";
}

std::string columns(const Schema& schema, Dialect dialect) {
  std::vector<std::string> lines;
  lines.reserve(schema.fields.size());
  for (const Field& field : schema.fields) {
    const std::string name = identifier(field.name, dialect);
    const std::string_view type = type_name(field.type, dialect);
    lines.push_back(dialect == Dialect::duckdb ? fmt::format("  NULL::{} AS {}", type, name)
                                               : fmt::format("  {} {}", name, type));
  }
  return join(lines, ",\n");
}

std::string select_stored(const Schema& schema, lake::ParquetFlavor flavor) {
  std::vector<std::string> times;
  for (const Field& field : schema.fields) {
    if (field.type == Type::timestamp) times.push_back(sql_instant_of_int96(field.name));
  }
  return flavor == lake::ParquetFlavor::hive2 ? fmt::format("SELECT * REPLACE ({}),\n ", join(times, ",\n  "))
                                              : "SELECT *,";
}

// The first SELECT has no rows. It sets the column order, and adds the columns that no file has yet.
std::string duckdb_view(const std::string& name, const Schema& schema, bool has_files,
                        const std::string& folder, lake::ParquetFlavor flavor) {
  const std::string view = fmt::format(
      "CREATE OR REPLACE VIEW {} AS SELECT\n{},\n  NULL::VARCHAR AS ym,\n  NULL::VARCHAR AS day,\n  "
      "NULL::DATE AS date\nWHERE false",
      name, columns(schema, Dialect::duckdb));
  if (!has_files) {
    return "-- DuckDB cannot read a folder with no files. Recreate this view when it has files.\n" + view +
           ";\n";
  }
  return fmt::format(
      "{}\nUNION ALL BY NAME\n"
      "{} make_date(ym::INTEGER // 100, ym::INTEGER % 100, day::INTEGER) AS date\n"
      "FROM read_parquet({} || '/*/*/*.parquet',\n"
      "  hive_partitioning = true, hive_types = {{ym: VARCHAR, day: VARCHAR}}, union_by_name = true);\n",
      view, select_stored(schema, flavor), sql_glob(folder));
}

// Trino's sync_partition_metadata needs a schema name, so the tables are qualified with it too.
std::string database_of(const DdlTarget& target) {
  return target.database.empty() && target.dialect == Dialect::trino ? "default" : target.database;
}

std::string delta_preamble(Dialect dialect) {
  if (dialect == Dialect::spark) return "-- Needs Delta Lake's extension and catalog for Spark.\n";
  if (dialect == Dialect::trino) {
    return "-- For a catalog of the Delta Lake connector, with "
           "delta.register-table-procedure.enabled=true.\n";
  }
  if (dialect == Dialect::duckdb) return "-- Needs DuckDB's delta extension and, for a bucket, a secret.\n";
  throw usage_error("the published tables are Delta tables, which only spark, trino and duckdb can declare")
      .hint("their folders also hold replaced files, so a plain Parquet table over them would double rows");
}

// The table's log has its columns and partitions.
std::string delta_ddl(const std::string& name, const std::string& table, const std::string& url,
                      const DdlTarget& target) {
  if (target.dialect == Dialect::spark) {
    // Hadoop's name for S3 is s3a.
    return fmt::format("CREATE TABLE IF NOT EXISTS {} USING DELTA\nLOCATION {};\n", name,
                       hive_string(url.starts_with("s3://") ? "s3a" + url.substr(2) : url));
  }
  if (target.dialect == Dialect::trino) {
    return fmt::format(
        "CALL system.register_table(schema_name => {}, table_name => {},\n  table_location => {});\n",
        sql_string(lower_case(database_of(target))), sql_string(table), sql_string(url));
  }
  return fmt::format(
      "CREATE OR REPLACE VIEW {} AS\nSELECT *, make_date(ym::INTEGER // 100, ym::INTEGER % 100, "
      "day::INTEGER) AS date\n"
      "FROM delta_scan({});\n",
      name, sql_string(url));
}

}  // namespace

std::string ddl_preamble(const DdlTarget& target) {
  constexpr std::array kPreambles{
      "-- Repair again when there are new days.\n",
      "-- Repair again when there are new days, and REFRESH TABLE when there are new files.\n",
      "-- Repair again when there are new days.\n"
      "SET odps.sql.type.system.odps2=true;\nSET odps.sql.hive.compatible=true;\n",
      "-- For a catalog of the Hive connector. Sync again when there are new days.\n"
      "-- Timestamps are in UTC only if the catalog has hive.parquet.time-zone=UTC. Its default is the JVM's "
      "zone.\n",
      "-- The views find new files automatically.\n"};
  std::string sql =
      target.is_delta ? delta_preamble(target.dialect) : kPreambles.at(std::to_underlying(target.dialect));
  if (target.dialect == Dialect::hive) {
    sql += target.flavor == lake::ParquetFlavor::hive2
               ? "-- Set this in every session. Otherwise Hive reads the timestamps as local times.\n"
                 "SET hive.parquet.timestamp.skip.conversion=false;\n"
               : "-- Needs Hive 4 or Spark. For an earlier Hive, make the lake with --parquet hive2.\n";
  }
  // A MaxCompute project cannot be created with SQL.
  if (!target.database.empty() && target.dialect != Dialect::maxcompute) {
    sql += fmt::format("CREATE SCHEMA IF NOT EXISTS {};\n", identifier(target.database, target.dialect));
  }
  return sql;
}

std::string table_ddl(const Schema& schema, bool has_files, const DdlTarget& target) {
  const Dialect dialect = target.dialect;
  const std::string database = database_of(target);
  const std::string name =
      (database.empty() ? "" : identifier(database, dialect) + ".") + identifier(schema.table, dialect);
  const std::string folder = target.location + (target.location.ends_with('/') ? "" : "/") + schema.table;
  // Hadoop treats a path without a scheme as a path on the cluster.
  const std::string url = folder.starts_with('/') ? "file://" + folder : folder;
  if (target.is_delta) return delta_ddl(name, schema.table, url, target);
  switch (dialect) {
    case Dialect::hive:
      return fmt::format(
          "CREATE EXTERNAL TABLE IF NOT EXISTS {0} (\n{1}\n)\nPARTITIONED BY (`ym` STRING, `day` STRING)\n"
          "STORED AS PARQUET\nLOCATION {2};\nMSCK REPAIR TABLE {0};\n",
          name, columns(schema, dialect), hive_string(url));
    case Dialect::spark:
      return fmt::format(
          "CREATE TABLE IF NOT EXISTS {0} (\n{1},\n  `ym` STRING,\n  `day` STRING\n)\nUSING PARQUET\n"
          "PARTITIONED BY (`ym`, `day`)\nLOCATION {2};\nMSCK REPAIR TABLE {0};\n",
          name, columns(schema, dialect), hive_string(url));
    case Dialect::maxcompute:
      return fmt::format(
          "CREATE EXTERNAL TABLE IF NOT EXISTS {0} (\n{1}\n)\nPARTITIONED BY (`ym` STRING, `day` STRING)\n"
          "ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe'\n"
          "WITH SERDEPROPERTIES ('mcfed.parquet.compression'='{3}')\n"
          "STORED AS PARQUET\nLOCATION {2};\nMSCK REPAIR TABLE {0} ADD PARTITIONS;\n",
          name, columns(schema, dialect), hive_string(url + "/"),
          target.flavor == lake::ParquetFlavor::hive2 ? "SNAPPY" : "ZSTD");
    case Dialect::trino:
      return fmt::format(
          "CREATE TABLE IF NOT EXISTS {} (\n{},\n  \"ym\" VARCHAR,\n  \"day\" VARCHAR\n)\n"
          "WITH (\n  format = 'PARQUET',\n  partitioned_by = ARRAY['ym', 'day'],\n  external_location = "
          "{}\n);\n"
          "CALL system.sync_partition_metadata({}, {}, 'FULL');\n",
          name, columns(schema, dialect), sql_string(url), sql_string(lower_case(database)),
          sql_string(schema.table));
    case Dialect::duckdb:
      return duckdb_view(name, schema, has_files, folder, target.flavor);
  }
  std::unreachable();
}

}  // namespace logsmelt::query
