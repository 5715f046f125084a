#pragma once

#include <span>

#include "delta/state.h"
#include "store/open.h"

namespace logsmelt::delta {

// Reads and writes the log of one table. Any number of writers, on any machines, may share the table.
class Log {
 public:
  // The key of `folder` ends in a slash.
  explicit Log(store::StorePath folder) : folder_(std::move(folder)) {}

  [[nodiscard]] const store::StorePath& folder() const { return folder_; }
  // As of the last refresh() or commit().
  [[nodiscard]] const TableState& state() const { return state_; }

  void refresh();
  // Writes the version after state(), and now and then a checkpoint. Returns false if another writer has
  // taken that version. Call refresh() shortly before, because old versions are deleted.
  bool commit(std::span<const Action> actions);
  // Deletes the commits and checkpoints that are older than the log's retention, and no longer needed.
  void clean();

 private:
  [[nodiscard]] std::string key_of(std::string_view name) const;
  [[nodiscard]] std::string key_of(int64_t version, std::string_view ending) const;
  void load();
  void apply_newer();
  void apply(std::string commit);
  void save_checkpoint();

  store::StorePath folder_;
  TableState state_;
  std::optional<std::string> newest_commit_;  // the text of state_.version
};

}  // namespace logsmelt::delta
