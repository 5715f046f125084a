#include "runtime/config.h"

#include <algorithm>

#include "config/section.h"
#include "detect/scoring/policy.h"
#include "engine/error_log/table.h"
#include "runtime/output.h"
#include "runtime/settings/sections.h"
#include "runtime/source.h"
#include "store/settings.h"

namespace logsmelt::runtime {
namespace {

void for_each_section(const Components& components, auto visit) {
  const auto visit_kinds = [&](const auto& kinds) {
    for (const auto& kind : kinds) {
      if (!kind.section.name.empty()) visit(kind.section);
    }
  };
  visit_kinds(components.sources);
  visit_kinds(components.outputs);
}

bool has_sink_for(const config::Setting& settings, std::string_view table) {
  return std::ranges::any_of(config::as_list(settings.find("sink")), [&](const config::Setting& sink) {
    const config::Setting* named = sink.find("table");
    return named != nullptr && named->value == table;
  });
}

}  // namespace

Config Config::compile(config::Setting settings, const Components& components,
                       std::optional<engine::mask::MaskKey> key) {
  std::vector<std::string> sections = engine::Pipeline::sections();
  sections.append_range(kSections);
  for_each_section(components, [&](const ComponentSection& section) { sections.emplace_back(section.name); });
  const config::Section file(&settings, sections);

  // These come first, so a mistake in them stops the run before a mask key is made.
  store::StorageSettings::compile(file.find("storage"));
  Config config{.settings = {},
                .pipeline = {},
                .run = RunSettings::compile(file.find("run")),
                .monitor = MonitorSettings::compile(file.find("monitor"))};
  engine::Pipeline& pipeline = config.pipeline = engine::Pipeline::compile(settings, std::move(key));
  pipeline.add_error_table();
  // Error messages must not count as kept if they would go nowhere.
  if (!config.run.lake && !has_sink_for(settings, engine::error_log::kTable)) pipeline.error_table.reset();
  // A truncated address stands for many people, so it cannot be banned.
  if (!pipeline.forked && !pipeline.mask.truncation.active()) {
    config.detection = detect::Policy::compile(file.find("detect"), file.find("pages"), pipeline.requests(),
                                               pipeline.grammar.trusted.addresses);
  }
  if (config.detection) {
    const config::Setting& detect = file.require("detect");
    std::vector<engine::steps::NamedRule> rules = engine::steps::rules_in_table(detect.find("flows"));
    for (const char* list : {"allow", "deny"}) {
      if (const config::Setting* setting = detect.find(list)) rules.emplace_back(list, setting);
    }
    pipeline.rules.append_range(engine::rule_texts("detect", rules, pipeline.mask));
  }
  config.settings = std::move(settings);
  for_each_section(components, [&](const ComponentSection& section) { section.validate(config); });
  return config;
}

void test_components(const Config& config, const Components& components) {
  for_each_section(components, [&](const ComponentSection& section) {
    if (section.test != nullptr) section.test(config);
  });
}

}  // namespace logsmelt::runtime
