#include "runtime/settings/monitor_settings.h"

#include "config/section.h"
#include "core/text.h"
#include "runtime/settings/host_name.h"

namespace logsmelt::runtime {
namespace {

constexpr int64_t kMostHosts = 1000;

std::string host_glob(const config::Setting& setting) {
  std::string glob = canonical_host(trim(setting.text()));
  if (glob.empty()) {
    setting.refuse(
        "this is not a host",
        "write one ASCII name in each item, with no scheme or path, as in shop.example or *.shop.example");
  }
  return glob;
}

}  // namespace

MonitorSettings MonitorSettings::compile(const config::Setting* monitor) {
  const config::Section section(
      monitor, {"lake", "name", "links_key", "batches_key", "requests_member", "connections_member", "expiry",
                "hosts", "max_hosts", "late_after"});
  MonitorSettings settings;
  if (const config::Setting* lake = section.find("lake")) settings.lake = lake->boolean();
  if (const config::Setting* expiry = section.find("expiry")) {
    settings.expiry = expiry->duration(1000, 365 * kMillisPerDay);
  }
  for (const config::Setting& host : section.list("hosts")) settings.hosts.push_back(host_glob(host));
  if (!settings.hosts.empty()) settings.max_hosts = 0;
  if (const config::Setting* most = section.find("max_hosts")) {
    settings.max_hosts = static_cast<size_t>(most->integer(0, kMostHosts));
  }
  if (const config::Setting* late = section.find("late_after")) {
    settings.late_after = late->duration(1000, 365 * kMillisPerDay);
  }
  for (const auto& [key, text] : {std::pair{"name", &settings.name},
                                  {"links_key", &settings.links_key},
                                  {"batches_key", &settings.batches_key},
                                  {"requests_member", &settings.requests_member},
                                  {"connections_member", &settings.connections_member}}) {
    if (const config::Setting* given = section.find(key)) *text = given->text();
  }
  return settings;
}

}  // namespace logsmelt::runtime
