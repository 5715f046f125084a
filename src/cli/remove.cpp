#include "lake/maintenance/remove.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/console.h"
#include "cli/detection_rules.h"
#include "cli/lake_options.h"
#include "cli/log_names.h"
#include "cli/pipeline_options.h"
#include "cli/run_options.h"
#include "core/text.h"
#include "detect/scoring/verdict.h"
#include "detect/stored/catch_up.h"
#include "lake/overlap_registry.h"
#include "outputs/lake/backlog.h"
#include "runtime/settings/budget.h"

namespace logsmelt::cli {
namespace {

std::map<lake::LogId, uint64_t> rows_by_log(lake::Catalog& catalog) {
  std::map<lake::LogId, uint64_t> rows;
  for (const lake::DataFile& file : catalog.files()) {
    for (const lake::FilePart& part : catalog.parts(file)) rows[part.log] += static_cast<uint64_t>(part.rows);
  }
  return rows;
}

// The logs are gone already, so a failure is only a warning.
void rescore_verdicts(const Arguments& arguments, lake::Lake& lake) try {
  const auto has_rows = [&](const Schema& schema) {
    return !lake.catalog().files({.table = schema.table}).empty();
  };
  if (!has_rows(detect::verdict_schema()) && !has_rows(detect::shadow_schema())) return;
  const runtime::Config config =
      compile(settings_from(with_remembered_rules(arguments, lake).value_or(arguments)),
              engine::mask::MaskKey::ephemeral());
  if (!config.detection) throw failure("the lake's rules detect nothing");
  Console console(false);
  outputs::score_backlog(lake, config, console);
} catch (const Error& error) {
  print_warning(detect::postponed_warning(error.what()) + "; run `logsmelt detect`");
}

void note_dependent_logs(const lake::LogRegistry& logs, std::span<const lake::LogId> removed) {
  std::set<std::string> names;
  for (const lake::LogId log : removed) {
    for (const lake::LogId other : logs.overlaps().sharing_lines_of(log)) {
      if (!std::ranges::contains(removed, other)) names.insert(logs.find(other).name);
    }
  }
  for (const std::string& name : names) {
    print_note(fmt::format("{} has some of the same lines, and its next ingest stores them again", name));
  }
}

int run_remove(const Arguments& arguments) {
  using render::Cell;
  const render::ResultFormat format = format_from(arguments);
  const lake::WriterLimits limits = runtime::maintenance_limits(run_settings_from(arguments));
  lake::Lake lake = lake::Lake::open(lake_from(arguments));
  const std::vector<NamedLog> logs =
      logs_named(lake.catalog().logs(), arguments.all("LOG"), arguments.has("--all"));
  std::vector<lake::LogId> ids(logs.size());
  std::ranges::transform(logs, ids.begin(), [](const NamedLog& each) { return each.log.id; });
  std::map<lake::LogId, uint64_t> rows = rows_by_log(lake.catalog());
  note_dependent_logs(lake.catalog().logs(), ids);
  const bool is_dry_run = arguments.has("--dry-run");
  if (!is_dry_run) {
    lake::remove_logs(lake, ids, limits);
    rescore_verdicts(arguments, lake);
  }

  File out = File::standard_output();
  const auto writer = render::make_result_writer(format, out);
  writer->begin({"source", "labels", "read", "rows", "log_id"});
  for (const NamedLog& each : logs) {
    writer->row(std::array{Cell::of(each.log.name),
                           each.log.labels.empty() ? Cell{} : Cell::of(each.labels()), Cell::of(each.records),
                           Cell::of(rows[each.log.id]), Cell::of(std::to_string(each.log.id))});
  }
  writer->end();
  write_closing_line(format, "removed", is_dry_run);
  return 0;
}

}  // namespace

Command remove_command() {
  return {.name = "remove",
          .summary = "Delete stored logs with all their rows. They can then be ingested again",
          .examples =
              "logsmelt remove access.log.3.gz --dry-run\nlogsmelt remove /var/log/nginx/staging.log --all",
          .options =
              {{.name = "LOG",
                .value = "NAME",
                .help = "The path or file name that a log was read from, or its log_id in the table `ledger`",
                .count = Option::Count::at_least_one},
               {.name = "--all", .value = "", .help = "If a name fits several logs, remove all of them"},
               {.name = "--dry-run", .value = "", .help = "Show what would be removed, without removing it"},
               lake_option(),
               pipeline_option("--memory"),
               format_option()},
          .run = run_remove};
}

}  // namespace logsmelt::cli
