#pragma once

#include <string>
#include <vector>

#include "config/setting.h"
#include "core/time.h"

namespace logsmelt::runtime {

// The [monitor] section: where batch metrics go.
struct MonitorSettings {
  bool lake = true;
  std::string name = "logsmelt";
  // Prefixes of the classic Redis keys. An empty one turns its keys off.
  std::string links_key{};
  std::string batches_key{};
  std::string requests_member = "serversCountMap";
  std::string connections_member = "activeNumMap";
  Millis expiry = kMillisPerDay;
  // Globs in lower case. Each is a value of the label `host`.
  std::vector<std::string> hosts{};
  size_t max_hosts = 50;  // that are learned from the log, besides those
  Millis late_after = 3'600'000;

  static MonitorSettings compile(const config::Setting* monitor);
};

}  // namespace logsmelt::runtime
