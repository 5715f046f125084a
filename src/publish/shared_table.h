#pragma once

#include "core/error.h"
#include "delta/log.h"
#include "publish/share.h"

namespace logsmelt::publish {

// One commit to a Delta table.
struct Change {
  std::vector<PublishedFile> added{};
  std::vector<PublishedFile> removed{};
  std::vector<PublishedFile> archived{};
  int64_t prune_stamp = 0;
};

// A Delta table, as one lake writes to it. The caller holds the lock of Publisher.
class SharedTable {
 public:
  SharedTable(lake::Lake& lake, std::string name, store::StorePath folder)
      : lake_(lake), name_(std::move(name)), log_(std::move(folder)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  delta::Log& log() { return log_; }

  // Reads the log. Throws if logsmelt cannot write to the table.
  Share refresh(std::span<const std::string> ids);
  // Throws if writing to the share could double rows, or undo the work of another copy of the lake.
  void check_owner(const Share& share, const lake::Snapshot& snapshot, const std::string& id);
  // The table's metadata, with the lake's columns and the retention. Throws if the lake does not fit.
  [[nodiscard]] delta::Metadata metadata_for(const lake::Snapshot& snapshot,
                                             std::optional<Millis> retention) const;
  [[nodiscard]] bool has_other_mask_key(const lake::Snapshot& snapshot) const;

  // What a commit is made from. The change's files are uploaded.
  struct Draft {
    const Change& change;
    const Share& share;  // that the change was planned for
    const lake::Snapshot& snapshot;
    std::span<const std::string> ids;
    std::optional<Millis> retention{};
  };
  // Tries again while other lakes' commits come first. False if the share itself has changed.
  bool commit(const Draft& draft);

 private:
  [[nodiscard]] Error refusal(std::string_view why) const;
  int64_t reserve_version(const std::string& table_id, int64_t current);
  std::vector<delta::Action> actions_of(const Draft& draft);

  lake::Lake& lake_;
  std::string name_;
  delta::Log log_;
};

}  // namespace logsmelt::publish
