#include "outputs/lake/retention.h"

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>

#include "config/section.h"
#include "core/text.h"
#include "lake/maintenance/expire.h"

namespace logsmelt::outputs {
namespace {

// Another pipeline may write other tables of the same lake, and has its own retention for them.
std::vector<std::string> tables_written_by(const engine::Pipeline& pipeline) {
  std::vector<std::string> tables{"batches", "links"};
  if (!pipeline.forked) tables.insert(tables.end(), {"verdicts", "shadow_verdicts"});
  for (const Schema& schema : pipeline.tables) tables.push_back(schema.table);
  return tables;
}

}  // namespace

Retention Retention::compile(const runtime::Config& config) {
  const std::vector<std::string> tables = tables_written_by(config.pipeline);
  std::vector<std::string> keys{"default"};
  keys.append_range(tables);
  const config::Section section(config.settings.find("retention"), keys);
  const auto age_of = [&](const std::string& key, std::optional<Millis> otherwise) -> std::optional<Millis> {
    const config::Setting* age = section.find(key);
    if (age == nullptr) return otherwise;
    if (lower_case(age->value) == "forever") return std::nullopt;
    try {
      return age->duration(kMillisPerDay, 36'500 * kMillisPerDay);
    } catch (const Error& error) {
      throw error.hint(R"(write a number of days, as in "90d", or "forever")");
    }
  };
  const std::optional<Millis> usual = age_of("default", std::nullopt);
  Retention retention;
  for (const std::string& table : tables) {
    if (const auto age = age_of(table, usual)) retention.ages[table] = *age;
  }
  return retention;
}

std::map<std::string, Day> Retention::first_days(Zone zone) const {
  std::map<std::string, Day> days;
  for (const auto& [table, age] : ages) days[table] = zone.day_of(now() - age);
  return days;
}

void Retention::apply(const Path& root, lake::WriterLimits limits, runtime::Reporter& reporter,
                      const lake::ShouldCancel& should_cancel) const try {
  if (ages.empty()) return;
  lake::Lake lake = lake::Lake::open(root);
  for (const auto& [table, first] : first_days(lake.zone())) {
    for (const auto& [name, expired] : lake::expire_if_due(lake, table, first, limits, should_cancel)) {
      reporter.note(fmt::format("retention deleted {} {} of `{}` from before {}", format_count(expired.rows),
                                expired.rows == 1 ? "row" : "rows", name, format_day(first)));
    }
  }
} catch (const std::exception& error) {
  reporter.warn(fmt::format("old days were left for later: {}", error.what()));
}

std::jthread apply_hourly(Retention retention, Path root, lake::WriterLimits limits,
                          runtime::Reporter& reporter) {
  return std::jthread([retention = std::move(retention), root = std::move(root), limits,
                       &reporter](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    while (!stop.stop_requested()) {
      retention.apply(root, limits, reporter, [&] { return stop.stop_requested(); });
      std::condition_variable_any().wait_for(lock, stop, std::chrono::hours(1), [] { return false; });
    }
  });
}

void validate_retention(const runtime::Config& config) {
  Retention::compile(config);
}

}  // namespace logsmelt::outputs
