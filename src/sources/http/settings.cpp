#include "sources/http/settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/section.h"
#include "core/text.h"
#include "engine/parse/address_list.h"
#include "engine/parse/named_networks.h"
#include "sources/file/path_labels.h"
#include "sources/http/source.h"
#include "sources/http/upload.h"

namespace logsmelt::sources {
namespace {

countly::Apps compile_apps(const config::Section& section) {
  countly::Apps apps;
  for (const config::Setting& app : section.list("apps")) {
    if (app.text().empty()) app.refuse("an app's key cannot be empty");
    apps.known.insert(app.text());
  }
  const config::Setting* salts = section.find("salts");
  if (salts == nullptr) return apps;
  for (const config::Setting& salt : salts->members()) {
    if (salt.text().empty()) salt.refuse("a salt cannot be empty");
    // Without its line, which holds the salt.
    if (!apps.allows(salt.key)) {
      throw usage_error(fmt::format("`{}` has a salt, but is not in collect.apps", salt.key))
          .at({.name = salt.place.name});
    }
    apps.salts.emplace(salt.key, salt.text());
  }
  return apps;
}

std::string compile_origin(const config::Setting& setting) {
  std::string origin = lower_case(setting.text());
  const size_t scheme = origin.find("://");
  if (origin == "*" || (scheme != std::string::npos && scheme > 0 && scheme + 3 < origin.size() &&
                        origin.find_first_of("/*?# ", scheme + 3) == std::string::npos)) {
    return origin;
  }
  setting.refuse(fmt::format("`{}` is not an origin", setting.text()),
                 R"(write "*", or a scheme and a host with no path, as in "https://shop.example.com")");
}

// A private address or a CDN's is usually a proxy that nobody has named, with many clients behind it.
AddressSet compile_unlimited(const config::Section& section) {
  if (section.find("unlimited") != nullptr) {
    return engine::parse::read_address_list(section.list("unlimited")).addresses;
  }
  std::vector<AddressRange> ranges;
  for (const std::string& name : engine::parse::network_names()) {
    ranges.append_range(engine::parse::network_named(name));
  }
  return AddressSet(std::move(ranges));
}

void compile_admission(const config::Section& section, CollectSettings& collect) {
  collect.apps = compile_apps(section);
  if (section.find("origins") != nullptr) {
    collect.origins.clear();
    for (const config::Setting& origin : section.list("origins")) {
      collect.origins.push_back(compile_origin(origin));
    }
  }
  collect.unlimited = compile_unlimited(section);
}

}  // namespace

void SpoolSettings::read(const config::Section& section, uint64_t largest_body) {
  if (const config::Setting* folder = section.find("spool")) spool = folder->path();
  if (const config::Setting* size = section.find("max_body")) {
    max_body = size->size(1024, largest_body);
  }
  if (const config::Setting* size = section.find("max_backlog")) {
    max_backlog = size->size(1024, uint64_t{1} << 44);
  }
  if (const config::Setting* time = section.find("timeout")) timeout = time->duration(100, 3'600'000);
  if (const config::Setting* time = section.find("keys_for")) {
    keys_for = time->duration(1000, 365 * kMillisPerDay);
  }
  if (const config::Setting* count = section.find("max_keys")) {
    max_keys = static_cast<size_t>(count->integer(1, 1'000'000'000));
  }
  if (const config::Setting* rate = section.find("max_rate")) max_rate = rate->integer(0, 1'000'000);
}

CollectSettings CollectSettings::compile(const config::Setting& settings) {
  const config::Section section(settings.find("collect"),
                                {"spool", "max_body", "max_backlog", "timeout", "keys_for", "max_keys",
                                 "devices_for", "apps", "salts", "origins", "max_rate", "unlimited"});
  CollectSettings collect;
  collect.read(section, uint64_t{16} << 20);
  if (const config::Setting* time = section.find("devices_for")) {
    collect.devices_for = time->duration(kMillisPerDay, 3650 * kMillisPerDay);
  }
  compile_admission(section, collect);

  const config::Setting* fork = settings.find("fork");
  if (const config::Setting* depth = fork != nullptr ? fork->find("max_depth") : nullptr) {
    collect.max_depth = static_cast<size_t>(depth->integer(4, 1000));
  }
  if (const config::Setting* input = settings.find("input")) {
    if (const config::Setting* header = input->find("real_ip_header")) {
      collect.forwarded_header = lower_case(without_prefix(without_prefix(header->text(), "$"), "http_"));
      std::ranges::replace(collect.forwarded_header, '_', '-');
    }
  }
  return collect;
}

void require_collectable(const config::Setting& settings, const runtime::RunSettings& run) {
  refuse_path_labels(settings, "an upload");
  if (settings.find("fork") == nullptr) {
    throw usage_error("the collector takes JSON batches, and this pipeline has no [fork]")
        .hint("start from --preset app");
  }
  if (!run.lake) {
    settings.find("run")->find("lake")->refuse("the collector needs a lake",
                                               "remove `lake = false`; the rows can go to sinks as well");
  }
}

void validate_collect(const runtime::Config& config) {
  CollectSettings::compile(config.settings);
}

void test_collect(const runtime::Config& config) {
  if (config.settings.find("collect") != nullptr) require_collectable(config.settings, config.run);
}

config::Setting reading_spool(config::Setting settings) {
  std::vector<std::string> formats{std::string(kSpoolFormat)};
  if (config::Setting* input = settings.find("input");
      input != nullptr && input->kind == config::Setting::Kind::table) {
    // Keep the other formats, because the pipeline file may use their columns. real_ip_header is removed,
    // because the collector has already found the client's address.
    for (const config::Setting& format : config::as_list(input->find("formats"))) {
      formats.push_back(format.text());
    }
    std::erase_if(input->children,
                  [](const config::Setting& setting) { return setting.key == "real_ip_header"; });
  }
  settings.overlay(config::flag_setting("--collect", "input.formats", formats, config::Setting::Kind::list));
  std::vector<std::string> secret_names{std::string(countly::kPersonalMember)};
  if (const config::Setting* mask = settings.find("mask")) {
    for (const config::Setting& name : config::as_list(mask->find("more_names"))) {
      secret_names.push_back(name.text());
    }
  }
  settings.overlay(
      config::flag_setting("--collect", "mask.more_names", secret_names, config::Setting::Kind::list));
  // Above any max_body, so that nothing which was acknowledged becomes a reject.
  settings.overlay(
      config::flag_setting("--collect", "input.max_record_size", {"17MB"}, config::Setting::Kind::text));
  return settings;
}

}  // namespace logsmelt::sources
