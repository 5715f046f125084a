#include "server/dashboard.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <expected>

#include "core/error.h"
#include "core/json.h"
#include "core/text.h"
#include "core/unicode.h"
#include "server/alerts.h"
#include "server/blocklist.h"
#include "server/embedded.h"
#include "server/streams.h"

namespace logsmelt::server {
namespace {

constexpr net::Metric kQueries{
    .name = "queries_total", .help = "API requests, by response status", .label = "status"};
constexpr net::Metric kQuerySeconds{.name = "query_seconds_total",
                                    .help = "Total time from the arrival of API requests to their responses"};
constexpr std::string_view kReportPath = "/api/reports/";

void set_option(QueryRequest& query, const std::string& name, const std::string& value) {
  if (value.contains('\0') || !is_utf8(value)) {
    throw usage_error(fmt::format("`{}` must be UTF-8 text, with no NUL", name));
  }
  if (name == "limit") {
    const auto limit = parse_digits(value);
    if (!limit) throw usage_error("`limit` takes a whole number");
    query.limit = static_cast<uint64_t>(*limit);
  } else if (name == "format" && query.kind != QueryRequest::Kind::blocklist) {
    const std::vector<std::string> names = render::result_format_names();
    const auto found = std::ranges::find(names, value);
    if (found == names.end() || value == "table") throw usage_error("`format` is json, csv or markdown");
    query.format = static_cast<render::ResultFormat>(found - names.begin());
  } else if (const auto [option, is_new] = query.options.emplace(name, value); !is_new) {
    if (name != "by") throw usage_error(fmt::format("`{}` is given twice", name));
    option->second += "," + value;
  }
}

QueryRequest with_parameters(QueryRequest query, const net::HttpRequest& request) {
  for (const auto& [name, value] : request.parameters()) set_option(query, name, value);
  return query;
}

QueryRequest parse_sql_request(const net::HttpRequest& request) {
  const auto invalid_body = [] {
    return usage_error(
        R"(the body must be JSON such as {"sql": "SELECT 1"}, optionally with `limit`, `format` and `id`)");
  };
  simdjson::dom::parser parser;
  simdjson::dom::object members;
  if (parser.parse(request.body).get(members) != simdjson::SUCCESS) throw invalid_body();
  QueryRequest query{.kind = QueryRequest::Kind::sql};
  for (const auto& [name, value] : members) {
    std::string_view text;
    const bool is_text = value.get(text) == simdjson::SUCCESS;
    if (!is_text && name != "limit") throw invalid_body();
    set_option(query, std::string(name), is_text ? std::string(text) : simdjson::minify(value));
  }
  const auto sql = query.options.extract("sql");
  if (!sql || query.options.size() > query.options.count("id")) throw invalid_body();
  query.subject = sql.mapped();
  return query;
}

QueryRequest parse_known_options(QueryRequest::Kind kind, const net::HttpRequest& request,
                                 const std::vector<std::string>& known) {
  QueryRequest query{.kind = kind};
  for (const auto& [name, value] : request.parameters()) {
    if (!std::ranges::contains(known, name)) {
      throw usage_error(fmt::format("{} takes only {}", request.path, join(known, ", ")));
    }
    set_option(query, name, value);
  }
  return query;
}

QueryRequest parse_allow_request(const net::HttpRequest& request) {
  QueryRequest query = parse_known_options(QueryRequest::Kind::allow, request, {"client"});
  query.subject = query.options["client"];
  return query;
}

// Returns the query for a worker, or the response if no worker is needed.
std::expected<QueryRequest, net::HttpResponse> route(const net::HttpRequest& request,
                                                     const net::Metrics& metrics) try {
  if (request.path != "/" && !request.path.starts_with("/api/")) {
    return std::unexpected(metrics.handle(request));
  }
  const bool is_sql = request.path == "/api/sql";
  if (is_sql ? request.method != "POST" : request.method != "GET" && request.method != "HEAD") {
    net::HttpResponse response = net::HttpResponse::error(
        405,
        is_sql ? "send SQL with POST" : "this path takes GET; uploads go to /collect of `serve --collect`");
    response.headers.emplace_back("Allow", is_sql ? "POST" : "GET, HEAD");
    return std::unexpected(response);
  }
  if (request.path == "/api/blocklist") {
    return parse_known_options(QueryRequest::Kind::blocklist, request,
                               {"format", "at", "from", "to", "limit"});
  }
  if (request.path == "/api/allow") return parse_allow_request(request);
  if (is_sql) return parse_sql_request(request);
  if (request.path.starts_with(kReportPath)) {
    return with_parameters(
        {.kind = QueryRequest::Kind::report, .subject = request.path.substr(kReportPath.size())}, request);
  }
  if (request.path == "/api/range") {
    return parse_known_options(QueryRequest::Kind::range, request, {"from", "to", "table"});
  }
  if (request.path == "/api/reports") return QueryRequest{.kind = QueryRequest::Kind::reports};
  if (request.path == "/api/lake") return QueryRequest{.kind = QueryRequest::Kind::lake};
  if (request.path == "/api/openapi.json") {
    return std::unexpected(net::HttpResponse{.body = std::string(embedded::openapi())});
  }
  if (request.path != "/") return std::unexpected(metrics.handle(request));
  return std::unexpected(
      net::HttpResponse{.body = std::string(embedded::page()), .type = "text/html; charset=utf-8"});
} catch (const Error& error) {
  return std::unexpected(net::HttpResponse::error(400, error.what()));
}

net::HttpResponse with_security_headers(net::HttpResponse response) {
  const std::string_view policy =
      response.type.starts_with("text/html") ? trim(embedded::policy()) : "default-src 'none'";
  response.headers.insert(
      response.headers.end(),
      {{"Content-Security-Policy",
        fmt::format("{}{}", policy, policy.contains("frame-ancestors") ? "" : "; frame-ancestors 'none'")},
       {"Cache-Control", "no-store"},
       {"Referrer-Policy", "no-referrer"}});
  return response;
}

}  // namespace

Dashboard::Dashboard(const DashboardSettings& settings, net::Metrics& metrics, SummaryScheduler::Warn warn)
    : settings_(settings),
      metrics_(metrics),
      reports_(settings.worker, settings.time_limit, nullptr),
      console_(settings.worker, settings.time_limit,
               std::make_unique<SummaryScheduler>(settings.lake, std::move(warn))) {
  metrics_.mark_served();
  metrics_.add(kQuerySeconds, 0);
}

std::optional<net::HttpResponse> Dashboard::status(const net::HttpRequest& request) {
  if (request.method != "GET" && request.method != "HEAD") return std::nullopt;
  if (request.path == "/api/streams") return net::HttpResponse{.body = describe_streams(settings_.lake)};
  if (request.path == "/api/alerts") return net::HttpResponse{.body = describe_alerts(settings_.lake)};
  if (request.path != "/api/sql/status") return std::nullopt;
  std::string id;
  for (const auto& [name, value] : request.parameters()) {
    if (name == "id") id = value;
  }
  const QueryQueue::Status queue = console_.status(id);
  const Json body =
      Json::object({{"queries", queue.queries},
                    {"ahead", queue.ahead},
                    {"timeout_secs", std::chrono::duration<double>(settings_.time_limit).count()},
                    {"max_rows", settings_.max_rows},
                    {"lake", std::filesystem::absolute(settings_.lake).string()}});
  return net::HttpResponse{.body = body.line()};
}

void Dashboard::handle(net::HttpRequest request, net::Respond respond) {
  const auto ready = settings_.access.check(request).or_else([&] { return status(request); });
  auto query = ready ? std::unexpected(*ready) : route(request, metrics_);
  if (!query) {
    respond(with_security_headers(std::move(query.error())));
    return;
  }
  if (query->kind == QueryRequest::Kind::lake && settings_.collector_url.valid()) {
    query->options["collector"] = settings_.collector_url.get();
  }
  auto reply = [this, send = std::move(respond), asked = *query,
                started = std::chrono::steady_clock::now()](QueryResponse result) mutable {
    metrics_.add(kQueries, 1, std::to_string(result.status));
    metrics_.add(kQuerySeconds,
                 std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
    net::HttpResponse response{.status = result.status, .body = std::move(result.body)};
    if (!result.warning.empty()) response.headers.emplace_back("Logsmelt-Warning", result.warning);
    if (result.status == 200 && asked.format == render::ResultFormat::csv) {
      response.type = "text/csv; charset=utf-8";
    } else if (result.status == 200 && asked.format == render::ResultFormat::markdown) {
      response.type = "text/markdown; charset=utf-8";
    }
    if (result.status == 200 && asked.kind == QueryRequest::Kind::blocklist) {
      mark_as_download(asked, response);
    }
    send(with_security_headers(std::move(response)));
  };
  QueryQueue& queue = query->kind == QueryRequest::Kind::sql ? console_ : reports_;
  std::string id = query->options.contains("id") ? query->options["id"] : "";
  queue.add({.query = std::move(*query),
             .request = std::move(request),
             .reply = std::move(reply),
             .id = std::move(id)});
}

void Dashboard::stop() {
  reports_.stop();
  console_.stop();
}

}  // namespace logsmelt::server
