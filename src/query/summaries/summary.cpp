#include "query/summaries/summary.h"

#include "core/text.h"

namespace logsmelt::query {

std::vector<Field> Summary::keys(const Schema& hits) const {
  constexpr std::string_view kCommonKeys = "host,method,status,is_bot";
  constexpr std::string_view kClientKeys =
      "protocol,country_code,country,client_ip,user_agent,province,city,isp,bot_name,bot_category";
  std::vector<Field> keys;
  for (const std::string_view list : {kCommonKeys, has_clients ? kClientKeys : "", extra_keys}) {
    for (const std::string_view key : split(list, ',')) {
      const auto index = hits.find(key);
      // A column that a user has named so may have any type.
      const Type type = index ? hits.fields[*index].type : Type::real;
      if (type == Type::text || type == Type::int32 || type == Type::boolean) {
        keys.push_back({.name = std::string(key), .type = type});
      }
    }
  }
  return keys;
}

}  // namespace logsmelt::query
