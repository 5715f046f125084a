#include "engine/steps/pages/paths.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/text.h"

namespace logsmelt::engine::steps {
namespace {

// These are lists and not one pattern, because every distinct path of a log is tested. Only the first folder
// counts, since /docs/api/ has pages.
constexpr auto kFirstFolders = std::to_array<std::string_view>(
    {"api",     "apis",      "ajax",      "graphql", "rest",        "rpc",     "jsonrpc", "wp-json",
     "ws",      "websocket", "socket.io", "sockjs",  "sockjs-node", "signalr", "cable",   "actuator",
     "cdn-cgi", "_next",     "_nuxt",     "_vercel", ".well-known", "ocs"});
constexpr auto kLastNames = std::to_array<std::string_view>({"admin-ajax.php",
                                                             "ajax.php",
                                                             "api.php",
                                                             "load.php",
                                                             "load-styles.php",
                                                             "load-scripts.php",
                                                             "wp-cron.php",
                                                             "xmlrpc.php",
                                                             "piwik.php",
                                                             "matomo.php",
                                                             "mod_pagespeed_beacon",
                                                             "ngx_pagespeed_beacon",
                                                             "beacon",
                                                             "collect",
                                                             "ajax",
                                                             "graphql",
                                                             "websocket",
                                                             "heartbeat",
                                                             "healthz",
                                                             "healthcheck",
                                                             "livez",
                                                             "readyz",
                                                             "server-status",
                                                             "nginx_status",
                                                             "feed",
                                                             "rss"});
constexpr auto kWholePaths = std::to_array<std::string_view>({"health", "metrics", "ping"});
constexpr auto kExtensions = std::to_array<std::string_view>(
    {"csv", "tsv", "log",     "yaml", "yml",  "jsonl", "ndjson", "geojson", "ics",  "pbf",  "dat",
     "bin", "sql", "parquet", "xls",  "xlsx", "doc",   "docx",   "ppt",     "pptx", "ashx", "axd"});
constexpr std::string_view kVersionedApi = "/api/v";

}  // namespace

bool is_call(std::string_view path) {
  if (!path.starts_with('/')) return false;
  const std::string_view names =
      path.substr(1, path.size() - (path.size() > 1 && path.ends_with('/') ? 2 : 1));
  const std::string_view last = names.substr(names.rfind('/') + 1);
  const size_t dot = last.rfind('.');
  if (std::ranges::contains(kFirstFolders, names.substr(0, names.find('/'))) ||
      std::ranges::contains(kLastNames, last) || std::ranges::contains(kWholePaths, names) ||
      (dot != std::string_view::npos && std::ranges::contains(kExtensions, last.substr(dot + 1)))) {
    return true;
  }
  const size_t second = path.find('/', 1);
  const std::string_view rest = second == std::string_view::npos ? "" : path.substr(second);
  return rest.starts_with(kVersionedApi) && rest.size() > kVersionedApi.size() &&
         is_digit(rest[kVersionedApi.size()]);
}

std::string call_names() {
  return fmt::format("{} {} {} {} {}", kFirstFolders, kWholePaths, kLastNames, kExtensions, kVersionedApi);
}

}  // namespace logsmelt::engine::steps
