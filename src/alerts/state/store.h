#pragma once

#include <mutex>
#include <optional>

#include "alerts/state/state.h"
#include "lake/folder_lock.h"

namespace logsmelt::alerts {

// The state of a lake's alerts, in _logsmelt/alerts/state.json. Threads and processes may share it.
//
// The locks are folders, and are taken in this order:
//   alerts/evaluating  held by the one process that evaluates, from its query until the result is saved
//   alerts/sending-ID  held by the one process that posts to a webhook
//   alerts             held briefly to change the file
// Each process that has a backlog also shares alerts/behind-ID. Nothing else holds that for more than a
// moment.
class StateStore {
 public:
  using Warn = std::function<void(std::string_view)>;

  static bool exists(const Path& lake);
  // Needs no lock and no write permission. A state that is missing or damaged is empty.
  static State read(const Path& lake);
  // For `erase`, after its commit. Throws if the state cannot be written.
  static void erase(const Path& lake, const State::Finder& find);

  StateStore(Path lake, Warn warn);

  State load();
  // If the disk refuses the result, it is kept in memory, so that a full disk does not silence the alerts.
  void update(const std::function<void(State&)>& change);

  std::optional<lake::FolderLock> try_lock_evaluation();
  std::optional<lake::FolderLock> try_lock_sending(const std::string& file, const std::string& webhook);
  // For the processes of one pipeline file.
  lake::FolderLock mark_behind(const std::string& file);
  bool is_any_behind(const std::string& file);

 private:
  Path lake_;
  Warn warn_;
  std::mutex mutex_;
  std::optional<State> unsaved_;
};

}  // namespace logsmelt::alerts
