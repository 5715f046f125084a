#include "query/duckdb/database.h"

#include <arrow/c/abi.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <deque>
#include <optional>

#include "core/text.h"
#include "query/duckdb/errors.h"
#include "query/sql_text.h"
#include "query/views.h"

namespace logsmelt::query {
namespace {

using api::call;
using api::Handle;

// The error types that the query's author cannot fix. "Invalid" is for exceptions from DuckDB's own
// libraries, such as the one that reads Parquet's metadata.
constexpr std::array<std::string_view, 6> kFailureTypes{"",      "IO",      "INTERNAL",
                                                        "FATAL", "Invalid", "Serialization"};

Error not_one_select() {
  return usage_error("only one SELECT can be run: queries cannot change the lake");
}

std::string reason_or_unknown(const char* reason) {
  return reason == nullptr ? "DuckDB failed without saying why" : reason;
}

std::optional<std::string> run(Handle connection, const std::string& sql) {
  api::Result result;
  std::optional<std::string> error;
  if (call<int>("duckdb_query", connection, sql.c_str(), &result) != api::kSuccess) {
    error = reason_or_unknown(call<const char*>("duckdb_result_error", &result));
  }
  call("duckdb_destroy_result", &result);
  return error;
}

// The state behind an ArrowArrayStream. Its functions return an errno, as Arrow's interface asks.
struct Rows {
  Rows() = default;
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): as for api::Owned
  ~Rows() { call("duckdb_destroy_result", &result); }

  static Rows& of(ArrowArrayStream* stream) { return *static_cast<Rows*>(stream->private_data); }

  int fail(const char* reason) {
    error =
        has_plain_errors ? DuckDbError::parse(reason_or_unknown(reason)).text() : reason_or_unknown(reason);
    return EIO;
  }

  int check(Handle error_data) {
    const api::Owned owner("duckdb_destroy_error_data", error_data);
    return error_data == nullptr ? 0 : fail(call<const char*>("duckdb_error_data_message", error_data));
  }

  int get_schema(ArrowSchema* out) {
    std::deque<api::Owned> owners;
    std::vector<Handle> types;
    std::vector<const char*> names;
    for (uint64_t column = 0; column < call<uint64_t>("duckdb_column_count", &result); ++column) {
      types.push_back(call<Handle>("duckdb_column_logical_type", &result, column));
      owners.emplace_back("duckdb_destroy_logical_type", types.back());
      names.push_back(call<const char*>("duckdb_column_name", &result, column));
    }
    return check(call<Handle>("duckdb_to_arrow_schema", options.handle, types.data(), names.data(),
                              uint64_t{types.size()}, out));
  }

  int get_next(ArrowArray* out) {
    out->release = nullptr;
    const api::Owned chunk("duckdb_destroy_data_chunk", call<Handle>("duckdb_fetch_chunk", result));
    if (chunk.handle != nullptr) {
      return check(call<Handle>("duckdb_data_chunk_to_arrow", options.handle, chunk.handle, out));
    }
    const char* reason = call<const char*>("duckdb_result_error", &result);
    if (reason == nullptr) return 0;
    // When one of DuckDB's threads fails, a stream may report only that the others were interrupted. A run
    // that does not stream gives the cause.
    if (DuckDbError::parse(reason).type != "INTERRUPT") return fail(reason);
    const std::string interruption = reason;
    return fail(run(connection, fmt::format("SELECT max(hash(COLUMNS(*))) FROM query({})", sql_string(sql)))
                    .value_or(interruption)
                    .c_str());
  }

  Handle connection = nullptr;
  std::string sql;
  api::Result result;
  api::Owned options{"duckdb_destroy_arrow_options"};
  std::string error;
  bool has_plain_errors = false;
};

}  // namespace

DuckDb::DuckDb(Path lake) : lake_(std::move(lake)) {
  if (call<int>("duckdb_open", ":memory:", &database_.handle) != api::kSuccess ||
      call<int>("duckdb_connect", database_.handle, &connection_.handle) != api::kSuccess) {
    throw failure("cannot start DuckDB");
  }
  execute("SET errors_as_json = true");
}

void DuckDb::execute(const std::string& sql) {
  while (const auto error = run(connection_.handle, sql)) {
    if (!prepare_retry(*error)) throw_error(*error);
  }
}

void DuckDb::stream(const std::string& sql, ArrowArrayStream* batches) {
  api::Owned statement("duckdb_destroy_prepare");
  // query() parses its argument separately, and accepts only a single SELECT. With a parameter, that is
  // planned once, and not both when it is prepared and when it runs.
  if (call<int>("duckdb_prepare", connection_.handle, "FROM query($1)", &statement.handle) != api::kSuccess) {
    throw_error(reason_or_unknown(call<const char*>("duckdb_prepare_error", statement.handle)));
  }
  if (call<int>("duckdb_bind_varchar", statement.handle, uint64_t{1}, sql.c_str()) != api::kSuccess) {
    throw usage_error("the query is not UTF-8");
  }
  auto rows = std::make_unique<Rows>();
  while (call<int>("duckdb_execute_prepared_streaming", statement.handle, &rows->result) != api::kSuccess) {
    const std::string error = reason_or_unknown(call<const char*>("duckdb_result_error", &rows->result));
    rows = std::make_unique<Rows>();
    if (!prepare_retry(error)) throw_error(error);
  }
  rows->connection = connection_.handle;
  rows->sql = sql;
  rows->options.handle = call<Handle>("duckdb_result_get_arrow_options", &rows->result);
  *batches = {
      .get_schema = [](ArrowArrayStream* self, ArrowSchema* out) { return Rows::of(self).get_schema(out); },
      .get_next = [](ArrowArrayStream* self, ArrowArray* out) { return Rows::of(self).get_next(out); },
      .get_last_error = [](ArrowArrayStream* self) { return Rows::of(self).error.c_str(); },
      .release =
          [](ArrowArrayStream* self) {
            const std::unique_ptr<Rows> owner(&Rows::of(self));
            self->release = nullptr;
          },
      .private_data = rows.release()};
}

std::vector<std::string> DuckDb::texts(const std::string& sql) {
  ArrowArrayStream batches{};
  stream(sql, &batches);
  const std::unique_ptr<ArrowArrayStream, void (*)(ArrowArrayStream*)> owner(&batches, batches.release);
  std::vector<std::string> texts;
  while (true) {
    ArrowArray batch{};
    if (batches.get_next(&batches, &batch) != 0) throw_error(batches.get_last_error(&batches));
    if (batch.release == nullptr) return texts;
    const ArrowArray& column = *batch.children[0];
    const auto* offsets = static_cast<const int32_t*>(column.buffers[1]) + column.offset;
    const auto* bytes = static_cast<const char*>(column.buffers[2]);
    for (int64_t row = 0; row < column.length; ++row) {
      texts.emplace_back(bytes + offsets[row], bytes + offsets[row + 1]);
    }
    batch.release(&batch);
  }
}

// The parser's own function runs nothing, and reports a mistake as a value.
void DuckDb::check_syntax(std::string_view sql) {
  const std::string verdict =
      texts(
          fmt::format("SELECT CASE WHEN (tree->>'error_type') = 'parser' THEN json_object('exception_type', "
                      "'Parser', "
                      "'exception_message', tree->>'error_message', 'position', tree->>'position')::VARCHAR "
                      "ELSE coalesce(json_array_length(tree->'statements'), 0)::VARCHAR END FROM (SELECT "
                      "json_serialize_sql({}) AS tree)",
                      sql_string(sql)))
          .front();
  if (verdict == "1") return;
  if (!verdict.starts_with('{')) throw not_one_select();
  const DuckDbError error = DuckDbError::parse(verdict);
  throw usage_error(error.text() + error.excerpt(sql));
}

void DuckDb::throw_error(std::string_view error) {
  const DuckDbError parsed = DuckDbError::parse(error);
  if (parsed.type == "Out of Memory") throw OutOfMemory();
  if (parsed.type == "Parser" && parsed.message == "Expected a single SELECT statement") {
    throw not_one_select();
  }
  if (std::ranges::contains(damage_messages_, parsed.message)) {
    throw failure(parsed.message).hint(kRepairHint);
  }
  if (parsed.type == "Invalid Input" && names_damaged_file(parsed.message)) {
    throw failure(parsed.text()).hint(kRepairHint);
  }
  if (!std::ranges::contains(kFailureTypes, parsed.type)) throw usage_error(parsed.text());
  throw failure(parsed.text()).hint("if the lake may be damaged, run `logsmelt verify`");
}

// DuckDB gives the type "Invalid Input" both to a function's bad argument and to a damaged Parquet file. The
// message only suggests which file to test; reading that file decides.
bool DuckDb::names_damaged_file(std::string_view message) {
  constexpr std::string_view kExtension = ".parquet";
  const std::string folder = lake_ / "";
  const size_t begin = message.find(folder);
  if (begin == std::string_view::npos) return false;
  const size_t end = message.find(kExtension, begin + folder.size());
  if (end == std::string_view::npos) return false;
  const std::string file(message.substr(begin, end + kExtension.size() - begin));
  const auto error = run(connection_.handle,
                         fmt::format("SELECT max(hash(COLUMNS(*))) FROM read_parquet({})", sql_glob(file)));
  return error && DuckDbError::parse(*error).type == "Invalid Input";
}

void use_plain_errors(ArrowArrayStream* batches) {
  Rows::of(batches).has_plain_errors = true;
}

}  // namespace logsmelt::query
