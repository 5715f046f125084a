// The part of DuckDb that fills a table from columns.
#include "query/duckdb/database.h"

namespace logsmelt::query {

void DuckDb::append(const char* table, std::span<const Column> columns, size_t rows) {
  using api::Handle;
  api::Owned appender("duckdb_appender_destroy");
  const auto check = [&](int state) {
    if (state == api::kSuccess) return;
    const char* reason = api::call<const char*>("duckdb_appender_error", appender.handle);
    throw_error(reason == nullptr ? "DuckDB did not take a row" : reason);
  };
  check(api::call<int>("duckdb_appender_create", connection_.handle, static_cast<const char*>(nullptr), table,
                       &appender.handle));
  const auto add_null = api::function<int, Handle>("duckdb_append_null");
  const auto add_number = api::function<int, Handle, int64_t>("duckdb_append_int64");
  const auto add_text = api::function<int, Handle, const char*, uint64_t>("duckdb_append_varchar_length");
  const auto end_row = api::function<int, Handle>("duckdb_appender_end_row");
  for (Row row = 0; row < rows; ++row) {
    for (const Column& column : columns) {
      if (column.type == Type::text ? column.codes[row] == kNullCode : column.integers[row] == kNullInteger) {
        check(add_null(appender.handle));
      } else if (column.type == Type::text) {
        check(add_text(appender.handle, column.text(row).data(), column.text(row).size()));
      } else {
        check(add_number(appender.handle, column.integers[row]));
      }
    }
    check(end_row(appender.handle));
  }
  check(api::call<int>("duckdb_appender_close", appender.handle));
}

}  // namespace logsmelt::query
