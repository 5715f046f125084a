#include "publish/records.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/json.h"
#include "core/random_id.h"
#include "core/text.h"

namespace logsmelt::publish {
namespace {

constexpr const char* kIdsSetting = "publisher_ids";
constexpr std::string_view kDestinationSetting = "published_to:";  // and the URL. The value is TOML, or empty
constexpr const char* kVersionsSetting = "published_versions:";    // and the Delta table's ID

// Publishers to different places change the IDs in turn.
lake::FolderLock lock_ids(lake::Lake& lake) {
  return lake::FolderLock::exclusive(lake::private_folder(lake.root()));
}

}  // namespace

std::vector<Destination> destinations(const lake::LakeSettings& settings) {
  std::vector<Destination> found;
  for (const auto& [key, value] : settings) {
    if (!key.starts_with(kDestinationSetting) || value.empty()) continue;
    const config::Setting record = config::parse_toml(value, "the catalog");
    found.push_back({.url = key.substr(kDestinationSetting.size()),
                     .storage = store::StorageSettings::compile(record.find("storage")),
                     .lake = record.find("lake")->text()});
  }
  return found;
}

std::vector<std::string> destination_urls(lake::Lake& lake) {
  std::vector<std::string> urls;
  for (Destination& each : destinations(lake.catalog().settings())) urls.push_back(std::move(each.url));
  return urls;
}

void remember(lake::Lake& lake, const Destination& destination) {
  const std::string key = std::string(kDestinationSetting) + destination.url;
  const std::string value = fmt::format("lake = {}\n[storage]\n{}", json_string(destination.lake.string()),
                                        destination.storage.as_toml());
  if (lake.catalog().settings()[key] != value) lake.catalog().set({{key, value}});
}

bool forget(lake::Lake& lake, const std::string& url) {
  const std::string key = std::string(kDestinationSetting) + url;
  if (lake.catalog().settings()[key].empty()) return false;
  lake.catalog().set({{key, ""}});
  return true;
}

std::vector<std::string> lake_ids(lake::Lake& lake) {
  const lake::FolderLock lock = lock_ids(lake);
  std::string ids = lake.catalog().settings()[kIdsSetting];
  if (ids.empty()) {
    ids = random_id(12);
    lake.catalog().set({{kIdsSetting, ids}});
  }
  return split_list(ids);
}

bool is_lake_id(std::string_view text) {
  return text.size() == 12 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void take_over_id(lake::Lake& lake, const std::string& id) {
  if (std::ranges::contains(lake_ids(lake), id)) return;
  const lake::FolderLock lock = lock_ids(lake);
  lake.catalog().set({{kIdsSetting, lake.catalog().settings()[kIdsSetting] + "," + id}});
}

Versions Versions::load(lake::Lake& lake, const std::string& table_id) {
  Versions versions;
  std::istringstream(lake.catalog().settings()[kVersionsSetting + table_id]) >> versions.seen >>
      versions.next;
  return versions;
}

void Versions::save(lake::Lake& lake, const std::string& table_id) const {
  lake.catalog().set({{kVersionsSetting + table_id, fmt::format("{} {}", seen, next)}});
}

}  // namespace logsmelt::publish
