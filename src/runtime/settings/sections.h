#pragma once

#include <array>

namespace logsmelt::runtime {

// The sections of a pipeline file that the runtime reads. The engine, each source and each output name
// theirs.
inline constexpr std::array kSections{"run", "test", "rules", "monitor", "detect", "storage", "webhook"};

}  // namespace logsmelt::runtime
