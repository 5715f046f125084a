#include "delta/state.h"

#include "core/percent.h"

namespace logsmelt::delta {

int64_t TableState::transaction(const std::string& app) const {
  const auto found = transactions.find(app);
  return found == transactions.end() ? 0 : found->second.version;
}

// Files are kept as a checkpoint lists them, which is not as a change of data.
void TableState::apply(Action action) {
  if (auto* added = std::get_if<AddFile>(&action)) {
    const std::string path = percent_decoded(added->path);
    added->changes_data = false;
    removed.erase(path);
    files[path] = std::move(*added);
  } else if (const auto* gone = std::get_if<RemoveFile>(&action)) {
    const std::string path = percent_decoded(gone->path);
    files.erase(path);
    removed[path] = {.path = gone->path, .time = gone->time, .changes_data = false};
  } else if (const auto* stored = std::get_if<Transaction>(&action)) {
    transactions[stored->app] = *stored;
  } else if (const auto* described = std::get_if<Metadata>(&action)) {
    metadata = *described;
  } else if (const auto* required = std::get_if<Protocol>(&action)) {
    protocol = *required;
  }
}

}  // namespace logsmelt::delta
