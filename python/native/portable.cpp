#include "portable.h"

#include <fmt/format.h>

#include <algorithm>

#include "config/section.h"
#include "core/text.h"
#include "engine/parse/nginx_conf.h"
#include "engine/steps/locate/step.h"
#include "geo/load.h"

namespace logsmelt::python {
namespace {

config::Setting* member(config::Setting* table, std::string_view key) {
  return table == nullptr ? nullptr : table->find(key);
}

void remove_members(config::Setting* table, std::initializer_list<std::string_view> keys) {
  if (table == nullptr) return;
  std::erase_if(table->children,
                [&](const config::Setting& child) { return std::ranges::contains(keys, child.key); });
}

// Replaces each "@FILE" under the setting with the addresses in that file.
void inline_addresses(config::Setting* list) {
  if (list == nullptr) return;
  for (config::Setting& child : list->children) inline_addresses(&child);
  if (!list->value.starts_with('@')) return;
  const std::string text = read_text_file(list->folder / list->value.substr(1));
  list->value.clear();
  for (const std::string_view line : split(text, '\n')) {
    list->value.append(line.substr(0, line.find('#'))) += ',';
  }
}

std::string nginx_quoted(std::string_view text) {
  return " '" + replace_all(text, {{"'", R"(\')"}, {"\\", R"(\\)"}}) + "'";
}

// Returns only the logging directives of the configuration and its includes.
std::string logging_directives(const engine::parse::NginxConf& conf) {
  std::string text;
  for (const engine::parse::LogFormatDirective& format : conf.formats) {
    const std::string escape =
        format.escape ? " escape=" + engine::parse::escape_names()[static_cast<size_t>(*format.escape)] : "";
    text += fmt::format("log_format{}{}{};\n", nginx_quoted(format.name), escape, nginx_quoted(format.text));
  }
  for (const engine::parse::AccessLogDirective& log : conf.logs) {
    text += fmt::format("access_log{}{};\n", nginx_quoted(log.file_name), nginx_quoted(log.format));
  }
  return text;
}

}  // namespace

Portable Portable::of(config::Setting settings) {
  remove_members(&settings, {"run", "test", "rules", "collect", "kafka", "sink", "monitor", "detect", "alert",
                             "webhook"});
  remove_members(member(&settings, "mask"), {"key_file"});
  inline_addresses(member(&settings, "lists"));
  config::Setting* input = member(&settings, "input");
  inline_addresses(member(input, "trusted_proxies"));
  std::map<std::string, std::string> files;
  if (config::Setting* conf = member(input, "nginx_conf")) {
    files["nginx.conf"] = logging_directives(engine::parse::NginxConf::read(conf->path()));
    conf->value = "nginx.conf";
  }
  return {.settings = std::move(settings), .files = std::move(files)};
}

Portable Portable::with_libraries(const engine::Pipeline& pipeline) const {
  Portable whole = *this;
  const geo::Locator* locator = locator_of(pipeline);
  config::Setting* locate = member(&whole.settings, "locate");
  const auto is_builtin = [](const config::Setting& library) { return geo::is_builtin(library.value); };
  if (locator == nullptr || std::ranges::all_of(config::as_list(member(locate, "libraries")), is_builtin)) {
    return whole;
  }

  std::vector<std::string> names;
  for (const geo::GeoLibrary& library : locator->libraries()) {
    names.push_back(fmt::format("{}.lsgeo", names.size()));
    whole.files[names.back()] = library.bytes();
  }
  remove_members(locate, {"fields", "columns", "encoding"});  // the indexes already reflect these settings
  whole.settings.overlay(config::flag_setting("", "locate.libraries", names, config::Setting::Kind::list));
  return whole;
}

const geo::Locator* locator_of(const engine::Pipeline& pipeline) {
  for (const auto& [name, step] : pipeline.steps) {
    if (const geo::Locator* locator = engine::steps::locator_of(*step)) return locator;
  }
  return nullptr;
}

}  // namespace logsmelt::python
