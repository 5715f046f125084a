#include "alerts/state/store.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <utility>

#include "core/checksum.h"
#include "core/error.h"
#include "lake/disk.h"
#include "lake/layout.h"

namespace logsmelt::alerts {
namespace {

constexpr std::string_view kEvaluationLock = "evaluating";

Path state_folder(const Path& lake) {
  return lake::private_folder(lake) / "alerts";
}

Path state_file(const Path& lake) {
  return state_folder(lake) / "state.json";
}

Path made_folder(Path folder) {
  lake::disk::make_folder(folder);
  return folder;
}

Path lock_for(const Path& lake, std::string_view purpose, std::string_view subject) {
  return made_folder(state_folder(lake) / fmt::format("{}-{:08x}", purpose, checksum(subject)));
}

// Returns nothing if it is damaged. Throws if it cannot be read.
std::optional<State> read_state(const Path& lake) {
  if (!path_exists(state_file(lake))) return State();
  const File file(state_file(lake), O_RDONLY);
  std::string text(static_cast<size_t>(file.status().st_size), '\0');
  text.resize(file.read_at(0, text));
  try {
    return State::decode(text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

// The temporary file has a fixed name, so the next write replaces one that a kill has left.
void write_state(const Path& lake, const State& state) {
  const Path unfinished = state_folder(lake) / "state.new";
  lake::disk::remove(unfinished);
  File file = lake::disk::create(unfinished);
  lake::disk::write(file, state.encode());
  lake::disk::sync(file);
  lake::disk::rename(unfinished, state_file(lake));
  lake::disk::sync_folder(state_folder(lake));
}

}  // namespace

bool StateStore::exists(const Path& lake) {
  return path_exists(state_file(lake));
}

State StateStore::read(const Path& lake) try {
  return read_state(lake).value_or(State());
} catch (const Error&) {
  return {};
}

// An evaluation that began before the commit may still save what it has read, so this waits for it.
void StateStore::erase(const Path& lake, const State::Finder& find) {
  if (!path_exists(state_folder(lake))) return;
  const auto evaluating = lake::FolderLock::exclusive(made_folder(state_folder(lake) / kEvaluationLock));
  const auto lock = lake::FolderLock::exclusive(state_folder(lake));
  State state = read_state(lake).value_or(State());
  state.erase(find);
  write_state(lake, state);
}

StateStore::StateStore(Path lake, Warn warn) : lake_(std::move(lake)), warn_(std::move(warn)) {}

State StateStore::load() {
  const std::scoped_lock guard(mutex_);
  return unsaved_ ? *unsaved_ : read_state(lake_).value_or(State());
}

void StateStore::update(const std::function<void(State&)>& change) {
  const std::scoped_lock guard(mutex_);
  const auto lock = lake::FolderLock::exclusive(made_folder(state_folder(lake_)));
  std::optional<State> state = unsaved_ ? unsaved_ : read_state(lake_);
  if (!state) {
    warn_(fmt::format("{} is damaged, so the alerts start again", state_file(lake_).string()));
    state.emplace();
  }
  change(*state);
  try {
    write_state(lake_, *state);
    unsaved_.reset();
  } catch (const Error& error) {
    if (!unsaved_) warn_(fmt::format("the state of the alerts is kept only in memory: {}", error.what()));
    unsaved_ = std::move(state);
  }
}

std::optional<lake::FolderLock> StateStore::try_lock_evaluation() {
  return lake::FolderLock::try_exclusive(made_folder(state_folder(lake_) / kEvaluationLock));
}

std::optional<lake::FolderLock> StateStore::try_lock_sending(const std::string& file,
                                                             const std::string& webhook) {
  return lake::FolderLock::try_exclusive(lock_for(lake_, "sending", file + "\n" + webhook));
}

lake::FolderLock StateStore::mark_behind(const std::string& file) {
  return lake::FolderLock::shared(lock_for(lake_, "behind", file));
}

bool StateStore::is_any_behind(const std::string& file) {
  return !lake::FolderLock::try_exclusive(lock_for(lake_, "behind", file));
}

}  // namespace logsmelt::alerts
