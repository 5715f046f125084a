#include "alerts/query_runner.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <utility>

#include "alerts/wording.h"
#include "core/deadline.h"
#include "runtime/settings/budget.h"

namespace logsmelt::alerts {
namespace {

std::string text_in(simdjson::simdjson_result<simdjson::dom::element> value) {
  std::string_view text;
  return std::string(value.get(text) == simdjson::SUCCESS ? text : "");
}

}  // namespace

uint64_t query_memory(const runtime::RunSettings& settings) {
  return std::max(runtime::Budget::of(settings).memory / 4, uint64_t{96} << 20);
}

QueryRunner::QueryRunner(const Path& lake, uint64_t memory, std::function<bool()> should_cancel)
    : settings_{.arguments = {"logsmelt", "serve", "--lake=" + lake.string(),
                              fmt::format("--memory={}", memory), "--threads=1"},
                .memory = memory},
      should_cancel_(std::move(should_cancel)) {}

server::QueryResponse QueryRunner::ask(const std::string& sql, size_t most_rows, Millis timeout) {
  const Deadline deadline{std::chrono::milliseconds(timeout)};
  const auto is_cancelled = [&] { return should_cancel_ && should_cancel_(); };
  const auto check = [&]() -> std::optional<server::QueryResponse> {
    if (!deadline.has_passed() && !is_cancelled()) return std::nullopt;
    return server::QueryResponse::error(
        504, "the query took longer than " + duration_text(timeout).en,
        "narrow it with `window` or {window}, or raise the alert's `timeout`");
  };
  server::QueryResponse response =
      process_->execute({.kind = server::QueryRequest::Kind::sql, .limit = most_rows, .subject = sql}, check);
  if (is_cancelled()) throw QueryCancelled();
  return response;
}

std::string QueryRunner::execute(const std::string& sql, size_t most_rows, Millis timeout) {
  server::QueryResponse response;
  if (!process_ || !process_->is_alive()) {
    process_ = std::make_unique<server::QueryProcess>(settings_);
    // Starting DuckDB does not count against the alert's own limit.
    response = ask("SELECT 1", 1, 60'000);
  }
  if (response.status == 200) response = ask(sql, most_rows, timeout);
  if (response.status == 200) return std::move(response.body);
  simdjson::dom::parser parser;
  const auto error = parser.parse(response.body);
  throw failure(text_in(error["error"])).hint(text_in(error["hint"]));
}

// Values are cut in the child, so that a huge one never reaches this process.
std::vector<ResultRow> QueryRunner::select(const std::string& sql, size_t most_rows, Millis timeout) {
  const std::string body =
      execute(fmt::format("SELECT left(COLUMNS(*)::VARCHAR, 200) FROM (\n{}\n)", sql), most_rows, timeout);
  simdjson::dom::parser parser;
  simdjson::dom::array objects;
  if (parser.parse(body).get(objects) != simdjson::SUCCESS) {
    throw failure("the query's result cannot be read");
  }
  std::vector<ResultRow> rows;
  for (const simdjson::dom::object object : objects) {
    ResultRow& row = rows.emplace_back();
    for (const auto& [name, value] : object) {
      row.emplace_back(name, value.is_string() ? std::string_view(value) : "");
    }
  }
  return rows;
}

}  // namespace logsmelt::alerts
