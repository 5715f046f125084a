#pragma once

#include <optional>
#include <string>

#include "config/setting.h"
#include "core/time.h"

namespace logsmelt::runtime {

constexpr uint64_t kLeastMemory = uint64_t{96} << 20;  // for a run with one worker

// The [run] section.
struct RunSettings {
  std::optional<Zone> zone;
  std::optional<std::string> parquet;  // the flavor of the lake's files
  std::optional<size_t> threads;
  std::optional<uint64_t> memory;
  Millis interval = 2000;  // between batches, when following
  bool merge = true;       // small files, after storing more
  bool lake = true;        // if false, the rows go only to the sinks
  std::string redis;       // a URL, or empty. It may hold a password

  static RunSettings compile(const config::Setting* run);
};

}  // namespace logsmelt::runtime
