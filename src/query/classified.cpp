#include "query/classified.h"

#include <fmt/format.h>

#include <algorithm>

#include "query/embedded.h"

namespace logsmelt::query {
namespace {

std::string flagged_periods_sql(std::span<const Schema> tables, std::string_view from, std::string_view to) {
  const std::string_view verdicts = std::ranges::contains(tables, "verdicts", &Schema::table)
                                        ? "verdicts"
                                        : "(SELECT unnest(NULL::STRUCT(client_ip VARCHAR, window_start "
                                          "TIMESTAMPTZ, expires_at TIMESTAMPTZ, date DATE)) "
                                          "WHERE false)";
  return fmt::format(fmt::runtime(embedded::flagged_periods()), fmt::arg("verdicts", verdicts),
                     fmt::arg("from", from), fmt::arg("to", to), fmt::arg("ban", kMaxBanDays));
}

}  // namespace

std::string classified_sql(std::span<const Schema> tables, std::string_view from, std::string_view to) {
  return flagged_periods_sql(tables, from, to) +
         ", classified AS NOT MATERIALIZED (SELECT selected.*, client_key IS NOT NULL AS is_crawler FROM "
         "selected "
         "LEFT JOIN flagged_periods ON client_key = client_of(client_ip) AND ts >= flagged_from AND ts < "
         "flagged_until)";
}

}  // namespace logsmelt::query
