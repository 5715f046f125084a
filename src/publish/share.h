#pragma once

#include "delta/state.h"
#include "publish/published_file.h"
#include "publish/records.h"

namespace logsmelt::publish {

// One lake's part of a Delta table: its files, and three numbers that it keeps as transactions.
struct Share {
  std::vector<PublishedFile> files{};
  std::map<std::string, std::string> foreign{};  // the lake that has published each other file, by its name
  int64_t version = 0;                           // see Versions
  int64_t prune_stamp = 0;                       // the files of earlier prunes are archived
  int64_t live_files = 0;                        // not archived, as of the lake's last commit

  // `ids` are from lake_ids().
  static Share of(const delta::TableState& table, std::span<const std::string> ids);

  // They store the three numbers.
  [[nodiscard]] std::vector<delta::Action> transactions(std::span<const std::string> ids) const;
};

// The transaction that has Share::version.
inline std::string app_of(const std::string& lake_id) {
  return "logsmelt-" + lake_id;
}

}  // namespace logsmelt::publish
