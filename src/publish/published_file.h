#pragma once

#include "delta/actions.h"
#include "lake/entries.h"

namespace logsmelt::publish {

// A lake's file in a Delta table. Its path is ym=202503/day=04/NAME.LAKE.TIME.parquet, so any writer can tell
// whose it is. Because of the time, no upload has a path that a vacuum may be deleting.
struct PublishedFile {
  std::string name;  // in its lake
  std::string lake;  // that lake's ID
  Day day = 0;
  delta::AddFile action;

  // Returns nothing for a file that logsmelt did not name.
  static std::optional<PublishedFile> of(delta::AddFile action);
  static PublishedFile of(const lake::DataFile& file, const Schema& schema, const std::string& lake);

  // An archived file stays in the table although its lake has pruned its day.
  [[nodiscard]] bool is_archived() const;
  void archive();
  [[nodiscard]] delta::RemoveFile removal() const;
};

}  // namespace logsmelt::publish
