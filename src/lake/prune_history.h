#pragma once

#include "lake/entries.h"

namespace logsmelt::lake {

// When the days of one table were pruned. With it, `publish` tells a file that was pruned from one that was
// replaced. A prune's stamp is its time, or more if that is needed to keep the stamps rising.
class PruneHistory {
 public:
  PruneHistory(const LakeSettings& settings, const std::string& table);

  // 0 if the table was never pruned.
  [[nodiscard]] int64_t newest_stamp() const { return prunes_.empty() ? 0 : prunes_.back().stamp; }
  [[nodiscard]] bool is_pruned_since(Day day, int64_t stamp) const;

  // The settings that record a prune of these files.
  static LakeSettings record(const LakeSettings& settings, std::span<const DataFile> pruned);

 private:
  struct Prune {
    int64_t stamp = 0;
    Day last_day = 0;
  };

  std::vector<Prune> prunes_;  // oldest first, without those that a later one covers
};

}  // namespace logsmelt::lake
