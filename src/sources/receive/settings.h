#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/http/settings.h"

namespace logsmelt::sources {

// The [receive] section, and what only flags can say. It is read once, when the receiver starts.
struct ReceiveSettings : SpoolSettings {
  size_t max_message = size_t{256} << 10;    // over syslog
  std::optional<AddressSet> syslog_allow{};  // if it is not set, only loopback addresses can be listened on

  std::vector<std::string> tokens{};  // if there are any, a request over HTTP needs one of them
  std::vector<net::Endpoint> syslog{};

  // From the whole pipeline file.
  static ReceiveSettings compile(const config::Setting& settings);
};

// Throws if the receiver cannot run with this pipeline file.
void require_receivable(const config::Setting& settings, const runtime::RunSettings& run);

}  // namespace logsmelt::sources
