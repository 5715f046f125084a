#pragma once

#include "lake/lake.h"
#include "publish/share.h"

namespace logsmelt::publish {

// What makes a lake's share of a Delta table match a snapshot of the lake.
struct Plan {
  struct Rules {
    bool prunes = false;      // archived files are removed
    bool takes_over = false;  // so are those of the days that the lake has
  };

  std::vector<lake::DataFile> missing{};  // from the table, by day
  std::vector<PublishedFile> removed{};
  std::vector<PublishedFile> archived{};
  int64_t prune_stamp = 0;

  static Plan of(const lake::Snapshot& snapshot, const std::string& table, const Share& share, Rules rules);

  [[nodiscard]] bool empty() const { return missing.empty() && removed.empty() && archived.empty(); }
  // Leaves only what the next commit should have. Returns whether it has left out anything.
  bool keep_first_commit();
};

}  // namespace logsmelt::publish
