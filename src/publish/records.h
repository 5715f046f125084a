// What a lake's catalog records about publishing.
#pragma once

#include "lake/lake.h"
#include "store/settings.h"

namespace logsmelt::publish {

// A place that the lake has been published to. It has no keys.
struct Destination {
  std::string url;  // without a slash at the end
  store::StorageSettings storage{};
  Path lake{};  // where the lake was at that time. A copy of the lake is elsewhere
};

std::vector<Destination> destinations(const lake::LakeSettings& settings);
std::vector<std::string> destination_urls(lake::Lake& lake);
void remember(lake::Lake& lake, const Destination& destination);
// False if the lake does not know that place.
bool forget(lake::Lake& lake, const std::string& url);

// The lake's own ID, which is made now if it has none, and then the IDs that it has taken over.
std::vector<std::string> lake_ids(lake::Lake& lake);
bool is_lake_id(std::string_view text);
void take_over_id(lake::Lake& lake, const std::string& id);

// Each commit to a table stores a new transaction version, which the lake has recorded beforehand. Any other
// version in the table was stored by a copy of the lake.
struct Versions {
  int64_t seen = 0;  // in the table, when `next` was chosen
  int64_t next = 0;

  static Versions load(lake::Lake& lake, const std::string& table_id);
  void save(lake::Lake& lake, const std::string& table_id) const;

  [[nodiscard]] bool knows(int64_t version) const { return version <= seen || version == next; }
};

}  // namespace logsmelt::publish
