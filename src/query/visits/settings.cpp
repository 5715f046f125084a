#include "query/visits/settings.h"

#include <fmt/format.h>

#include "core/text.h"
#include "engine/steps/pages/visit_settings.h"
#include "query/sql_text.h"

namespace logsmelt::query {

std::string setting_of(const lake::Snapshot& snapshot, const char* key, const std::string& otherwise) {
  const auto found = snapshot.settings.find(key);
  return found == snapshot.settings.end() || found->second.empty() ? otherwise : found->second;
}

std::string with_page_names(const std::string& rows, const lake::Snapshot& snapshot) {
  std::vector<std::string> parameters;
  for (const std::string& key : split_list(setting_of(snapshot, engine::steps::kPageKeys))) {
    parameters.push_back(
        fmt::format("nullif(regexp_extract(query, {}, 1), '')", sql_string("(?:^|&)(" + key + "=[^&]+)")));
  }
  if (parameters.empty()) return rows;
  return fmt::format(
      "SELECT * REPLACE (CASE WHEN is_page THEN concat(path, '?' || nullif(concat_ws('&', {}), '')) ELSE "
      "path END AS path) FROM ({})",
      join(parameters, ", "), rows);
}

}  // namespace logsmelt::query
