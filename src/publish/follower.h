#pragma once

#include "core/deadline.h"
#include "publish/publisher.h"

namespace logsmelt::publish {

// Publishes a lake again and again. While the lake does not change, it sends requests only to vacuum.
class Follower {
 public:
  // `tables` may be empty, for all.
  Follower(lake::Lake& lake, Publisher& publisher, std::vector<std::string> tables, Millis vacuum_interval);

  // Throws, before anything is written, if a table must be refused.
  std::map<std::string, Published> preview();
  // Throws if the catalog has been replaced, as by a restore. The follower would never see a change again.
  void require_same_lake() const;
  // A table that fails does not hold up the others. The first error is thrown at the end.
  void run_round();

  // Since the start, by table.
  [[nodiscard]] const std::map<std::string, Published>& totals() const { return totals_; }
  [[nodiscard]] uint64_t vacuumed() const { return vacuumed_; }

 private:
  std::map<std::string, uint32_t> fingerprints();

  lake::Lake& lake_;
  ino_t catalog_inode_;
  Publisher& publisher_;
  std::vector<std::string> tables_;
  std::chrono::milliseconds vacuum_interval_;
  Deadline next_vacuum_{{}};
  std::map<std::string, uint32_t> published_;  // fingerprints
  std::map<std::string, Published> totals_;
  uint64_t vacuumed_ = 0;
};

}  // namespace logsmelt::publish
