#pragma once

#include <optional>
#include <string>

#include "config/section.h"
#include "core/address.h"
#include "core/time.h"
#include "runtime/settings/run_settings.h"
#include "sources/http/countly/api.h"

namespace logsmelt::sources {

// What [collect] and [receive] have in common.
struct SpoolSettings {
  std::optional<Path> spool{};
  uint64_t max_body = uint64_t{1} << 20;
  uint64_t max_backlog = uint64_t{1} << 30;
  Millis timeout = 30'000;
  Millis keys_for = kMillisPerDay;
  size_t max_keys = 1'000'000;
  int64_t max_rate = 1000;  // requests per second from one client; 0 for no limit

  // Replaces the values that the section has.
  void read(const config::Section& section, uint64_t largest_body);
};

// The [collect] section. It is read once, when the collector starts.
struct CollectSettings : SpoolSettings {
  Millis devices_for = 400 * kMillisPerDay;
  countly::Apps apps;
  std::vector<std::string> origins{"*"};
  AddressSet unlimited;  // clients without a rate limit
  size_t max_depth = 64;
  std::string forwarded_header = "x-forwarded-for";

  // From the whole pipeline file.
  static CollectSettings compile(const config::Setting& settings);
};

// Throws if the collector cannot run with this pipeline file.
void require_collectable(const config::Setting& settings, const runtime::RunSettings& run);

// The pipeline file, changed so that it reads the spool's lines, whatever formats it has.
config::Setting reading_spool(config::Setting settings);

}  // namespace logsmelt::sources
