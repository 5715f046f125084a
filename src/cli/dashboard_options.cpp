#include "cli/dashboard_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/blocklist_rules.h"
#include "cli/lake_options.h"
#include "cli/pipeline_options.h"
#include "core/environment.h"
#include "core/text.h"
#include "runtime/settings/budget.h"
#include "server/query_executor.h"

namespace logsmelt::cli {
namespace {

uint64_t max_rows_from(const Arguments& arguments) {
  return static_cast<uint64_t>(arguments.value("--max-rows", "100000").integer(1, 100'000'000));
}

std::string token_from(const Arguments& arguments) {
  const std::optional<std::string> file = arguments.find("--token-file");
  const std::string text = file ? read_text_file(*file) : environment("LOGSMELT_TOKEN");
  return !file && trim(text).empty() ? "" : checked_token(text, file.value_or("LOGSMELT_TOKEN"));
}

server::Access access_from(const Arguments& arguments, const net::Endpoint& endpoint) {
  server::Access access{.token = token_from(arguments), .hosts = {}, .is_loopback = endpoint.is_loopback()};
  for (const std::string& host : arguments.list("--allow-host")) {
    if (host.find_first_of(":/*") != std::string::npos) {
      throw usage_error("--allow-host takes only a host name, such as logs.example.com");
    }
    access.hosts.push_back(lower_case(host));
  }
  if (access.is_loopback || !access.token.empty()) return access;
  throw usage_error(
      fmt::format("anyone who can reach {} could read the lake, so it needs a token", endpoint.to_string()))
      .hint(
          "give one with --token-file FILE or LOGSMELT_TOKEN. To accept only uploads from apps, use "
          "--collect-listen; for only logs, --receive-listen");
}

}  // namespace

std::string checked_token(std::string_view text, std::string_view origin) {
  const std::string_view token = trim(text);
  if (token.empty() || !std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw usage_error(fmt::format("the token in {} must be one word of ASCII", origin))
        .hint("generate one with `openssl rand -hex 16`");
  }
  return std::string(token);
}

std::vector<Option> with_dashboard_options(std::vector<Option> own) {
  for (Option option : std::initializer_list<Option>{
           {.name = "--token-file",
            .value = "FILE",
            .help = "Require the token in this file for API requests. Default: LOGSMELT_TOKEN"},
           {.name = "--allow-host",
            .value = "NAME",
            .help = "A host name that browsers may use for the server. Repeatable"},
           {.name = "--query-timeout", .value = "TIME", .help = "The time limit for a query. Default: 30s"},
           {.name = "--max-rows",
            .value = "N",
            .help = "The maximum number of rows in a result. Default: 100000"}}) {
    option.group = "Dashboard";
    own.push_back(std::move(option));
  }
  return own;
}

server::DashboardSettings dashboard_from(const Arguments& arguments, const net::Endpoint& endpoint) {
  const runtime::Budget budget = runtime::Budget::of(run_settings_from(arguments));
  const Path lake = lake_from(arguments);
  std::vector<std::string> worker{"logsmelt",
                                  "serve",
                                  "--lake=" + lake.string(),
                                  fmt::format("--memory={}", budget.memory),
                                  fmt::format("--threads={}", budget.workers),
                                  fmt::format("--max-rows={}", max_rows_from(arguments))};
  for (const std::string& keyword : arguments.all("--spider-keyword")) {
    worker.push_back("--spider-keyword=" + keyword);
  }
  return {.lake = lake,
          .access = access_from(arguments, endpoint),
          .worker = {.arguments = std::move(worker), .memory = budget.memory},
          .time_limit = std::chrono::milliseconds(
              arguments.value("--query-timeout", "30s").duration(100, kMillisPerDay)),
          .max_rows = max_rows_from(arguments)};
}

int run_query_worker(const Arguments& arguments) {
  server::QueryProcess::init_child();
  query::SessionOptions options = session_options_from(arguments);
  // DuckDB must spill before the server kills it. The server does not count shared libraries.
  options.memory = (options.memory / 8 * 7) + (uint64_t{64} << 20);
  options.use_summaries = true;
  const auto read_rules = [](const Path& root) {
    lake::Lake lake = lake::Lake::open(root);
    return blocklist_rules({}, lake);
  };
  server::serve_queries(lake_from(arguments),
                        server::QueryExecutor(options, max_rows_from(arguments), read_rules));
  return 0;
}

}  // namespace logsmelt::cli
