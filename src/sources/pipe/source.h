#pragma once

#include "runtime/source.h"

namespace logsmelt::sources {

// Stores standard input as it flows, until it ends or the run is told to stop.
std::unique_ptr<runtime::Source> follow_standard_input(runtime::Run& run);

}  // namespace logsmelt::sources
