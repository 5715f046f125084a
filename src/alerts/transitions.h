// When an alert fires, is resolved or is closed.
#pragma once

#include "alerts/readings.h"

namespace logsmelt::alerts {

// Moves the groups on, and returns at most one event of each status, however many groups have changed.
std::vector<Event> advance(const Alert& alert, const std::vector<Reading>& readings, AlertState& state,
                           Millis time);

// One version of a pipeline file.
struct AlertFile {
  std::string path;  // absolute
  Millis loaded_at = 0;
  AlertSettings settings{};
};

// Makes the state match the file, unless another process has applied a later version of it. An alert that was
// edited or renamed keeps firing without a new message, and one that was removed is closed. Returns warnings.
std::vector<std::string> apply_file(const AlertFile& file, State& state, Millis time);

// Returns null if the alert has no state.
AlertState* find_state(const Alert& alert, const std::string& file, State& state);

}  // namespace logsmelt::alerts
