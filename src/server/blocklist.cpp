#include "server/blocklist.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "core/json.h"
#include "core/text.h"
#include "query/time_range.h"
#include "query/views.h"

namespace logsmelt::server {
namespace {

// Returns nothing for JSON.
std::optional<detect::BlocklistFormat> list_format(const QueryRequest& request) {
  const std::string name = request.options.value("format").value_or("nginx");
  if (name == "json") return std::nullopt;
  const std::vector<std::string> names = detect::blocklist_format_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw usage_error(fmt::format("`format` is {} or json", join(names, ", ")));
  return static_cast<detect::BlocklistFormat>(found - names.begin());
}

detect::BanPeriod requested_period(const QueryRequest& request, const lake::Snapshot& snapshot) {
  const auto range = query::TimeRange::parse(request.options.value("from"), request.options.value("to"),
                                             query::zone_of(snapshot));
  return detect::BanPeriod::of(snapshot, range.zone, request.options.value("at"), range.days());
}

Json describe_entry(const detect::BlocklistEntry& entry) {
  return Json::object({{"network", detect::cidr_of(entry.network)},
                       {"until", entry.until.transform(format_instant)},
                       {"kind", Json::null_if_empty(entry.kind)},
                       {"path", Json::null_if_empty(entry.path)}});
}

}  // namespace

QueryResponse answer_blocklist(const QueryRequest& request, const lake::Snapshot& snapshot,
                               const detect::BlocklistRules& rules) {
  const std::optional<detect::BlocklistFormat> format = list_format(request);
  const detect::BanPeriod period = requested_period(request, snapshot);
  const std::vector<detect::BlocklistEntry> entries =
      detect::blocklist_entries(snapshot, period.span, rules.policy.get());
  if (format) {
    if (request.limit > 0) throw usage_error("`limit` goes with `format=json`");
    return {.body = detect::blocklist_text(*format, period.title(), entries),
            .warning = rules.warning.empty() ? "" : "the lake's allow and deny lists are not applied"};
  }
  const size_t shown = request.limit == 0 ? entries.size() : std::min<size_t>(request.limit, entries.size());
  const auto described = std::span(entries).first(shown) | std::views::transform(describe_entry);
  const Json body =
      Json::object({{"now", format_instant(now())},
                    {"count", entries.size()},
                    {"warning", Json::null_if_empty(rules.warning)},
                    {"entries", Json::array(std::ranges::to<std::vector>(described), Json::Style::lines)}});
  return {.body = body.line()};
}

void mark_as_download(const QueryRequest& request, net::HttpResponse& response) {
  constexpr std::array kExtensions{"conf", "txt", "ipset", "nft"};  // in the order of BlocklistFormat
  const std::optional<detect::BlocklistFormat> format = list_format(request);
  if (!format) return;
  response.type = "text/plain; charset=utf-8";
  response.headers.emplace_back(
      "Content-Disposition",
      fmt::format(R"(attachment; filename="crawlers.{}")", kExtensions.at(std::to_underlying(*format))));
}

}  // namespace logsmelt::server
