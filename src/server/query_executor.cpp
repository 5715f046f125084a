#include "server/query_executor.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/json.h"
#include "core/text.h"
#include "query/views.h"
#include "server/allow_steps.h"
#include "server/description.h"

namespace logsmelt::server {
namespace {

constexpr size_t kMaxResultSize = size_t{32} << 20;

// Stops the query when it reaches the row limit or the size limit.
class BoundedWriter final : public render::ResultWriter {
 public:
  struct LimitReached : std::exception {};

  BoundedWriter(render::ResultFormat format, uint64_t max_rows)
      : writer_(render::make_result_writer(format, text)), rows_left_(max_rows) {}

  void begin(const std::vector<std::string>& columns) override { writer_->begin(columns); }
  void row(std::span<const render::Cell> cells) override {
    if (rows_left_-- == 0 || text.size() > kMaxResultSize) throw LimitReached();
    writer_->row(cells);
  }
  void end() override { writer_->end(); }

  std::string text;

 private:
  std::unique_ptr<render::ResultWriter> writer_;
  uint64_t rows_left_;
};

Serving serving_of(const QueryRequest& request, const lake::Snapshot& snapshot) {
  return {.path = snapshot.root.string(), .collector = request.options.value("collector")};
}

QueryResponse no_lake_yet(const Path& lake) {
  const Json body =
      Json::object({{"error", fmt::format("there is no lake `{}` yet", lake.string())},
                    {"hint", "make it with `logsmelt ingest LOGS`, or check the server's --lake"},
                    {"code", "no_lake"}});
  return {.status = 503, .body = body.line()};
}

}  // namespace

query::Session& QueryExecutor::session(const lake::Snapshot& snapshot) {
  if (!session_ || !session_->switch_snapshot(snapshot)) return session_.emplace(snapshot, options_);
  return *session_;
}

QueryResponse QueryExecutor::rows(std::string_view sql, const QueryRequest& request,
                                  query::Session& session) const {
  const bool is_limited = request.limit > 0 && request.limit <= max_rows_;
  BoundedWriter writer(request.format, is_limited ? request.limit : max_rows_);
  try {
    session.select(sql, writer);
  } catch (const BoundedWriter::LimitReached&) {
    writer.end();
    if (!is_limited && writer.text.size() <= kMaxResultSize) {
      return QueryResponse::error(422,
                                  fmt::format("the result has more than {} rows", format_count(max_rows_)),
                                  "ask for fewer with `limit`, or start the server with a higher --max-rows");
    }
  }
  if (writer.text.size() <= kMaxResultSize) return {.body = std::move(writer.text)};
  return QueryResponse::error(422, "the result is larger than " + format_size(kMaxResultSize),
                              "ask for fewer rows or columns, or use the command line, which has no limit");
}

QueryResponse QueryExecutor::report(const QueryRequest& request, const lake::Snapshot& snapshot) {
  unsigned status = 404;
  query::Report report;
  try {
    report = query::Report::named(request.subject);
    status = 409;
    report.check_required_tables(query::queryable_tables(snapshot));
  } catch (const Error& error) {
    return QueryResponse::from_error(error, status);
  }
  query::Session& session = this->session(snapshot);
  const query::ReportRequest report_request{
      .options = request.options,
      .zone = query::zone_of(snapshot),
      .limit = std::min(request.limit == 0 ? UINT64_MAX : request.limit, max_rows_ + 1)};
  return rows(session.report_sql(report, report_request), request, session);
}

QueryResponse QueryExecutor::execute(const QueryRequest& request, const lake::Snapshot& snapshot) try {
  switch (request.kind) {
    case QueryRequest::Kind::lake:
      return {.body = describe_lake(snapshot, serving_of(request, snapshot))};
    case QueryRequest::Kind::reports:
      return {.body = describe_reports(snapshot)};
    case QueryRequest::Kind::range:
      return {.body = describe_range(snapshot, request.options)};
    case QueryRequest::Kind::report:
      return report(request, snapshot);
    case QueryRequest::Kind::sql:
      return rows(request.subject, request, session(snapshot));
    case QueryRequest::Kind::blocklist:
      return answer_blocklist(request, snapshot, read_rules_(snapshot.root));
    case QueryRequest::Kind::allow:
      return {.body = describe_allow_steps(request.subject, snapshot.root, read_rules_(snapshot.root))};
    case QueryRequest::Kind::summarise:
      session(snapshot).summarise(query::zone_of(snapshot).parse_day(request.subject));
  }
  return {};
} catch (const query::OutOfMemory& error) {
  return QueryResponse::from_error(error, 422);
} catch (const Error& error) {
  return QueryResponse::from_error(error, error.kind() == Error::Kind::usage ? 400 : 500);
}

bool is_awaited(const Path& lake) {
  if (!path_exists(lake)) return true;
  std::error_code error;
  const auto has_days = [](const Path& table) {
    std::error_code ignored;
    return std::ranges::any_of(list_folder(table, ignored), [](const Path& entry) {
      return entry.filename().string().starts_with("ym=");
    });
  };
  return !lake::Lake::exists(lake) && std::ranges::none_of(list_folder(lake, error), has_days) && !error;
}

void serve_queries(const Path& lake, QueryExecutor executor) {
  File in = File::standard_input();
  File out = File::standard_output();
  std::string received;
  bool has_seen_lake = false;
  std::array<char, 16384> chunk{};
  while (const size_t count = in.read_some(chunk)) {
    std::string_view bytes = received.append(chunk.data(), count);
    const auto request = take_frame(bytes);
    if (!request) continue;
    QueryResponse response;
    try {
      has_seen_lake = has_seen_lake || !is_awaited(lake);
      response = has_seen_lake
                     ? executor.execute(QueryRequest::decode(*request), lake::Lake::open(lake).snapshot())
                     : no_lake_yet(lake);
    } catch (const Error& error) {
      response = QueryResponse::from_error(error, 500);
    }
    out.write(framed(response.encode()));
    received.clear();
  }
}

}  // namespace logsmelt::server
