#include <fmt/format.h>

#include "cli/console.h"
#include "cli/lake_options.h"
#include "cli/ledger_output.h"
#include "cli/pipeline_options.h"
#include "cli/run_options.h"
#include "cli/stream_options.h"
#include "core/text.h"
#include "runtime/lake_settings.h"
#include "runtime/runner.h"
#include "sources/file/listing.h"
#include "sources/rejects/source.h"

namespace logsmelt::cli {
namespace {

int run_replay(const Arguments& arguments) {
  Console console;
  config::Setting settings = with_sink(settings_and_rules_from(arguments), arguments);
  // The pipeline may be that of a run with no lake, but these rejects are in one.
  settings.overlay(config::flag_setting("replay", "run.lake", {"true"}, config::Setting::Kind::boolean));
  lake::Lake lake = lake::Lake::open(lake_from(arguments));
  sources::RejectsSource::Options options{.days = days_from(arguments, lake.zone())};
  if (std::ranges::any_of(arguments.all("ORIGINAL"), sources::is_object_url)) {
    throw usage_error("an original must be a file, not a URL")
        .hint("`logsmelt ingest --redo` reads objects again");
  }
  for (const sources::ListedInput& input : sources::list_inputs(arguments.all("ORIGINAL"), {})) {
    if (!input.stat) throw usage_error(fmt::format("there is no file {}", input.path.string()));
    options.originals.push_back(input.path);
  }
  using Sinks = runtime::RunOptions::Sinks;
  runtime::Run run{.options = run_options_from(arguments), .reporter = console, .lake = &lake};
  // A stream's consumers may not expect old rows, so they are sent only on request.
  if (run.options.sinks != Sinks::required) run.options.sinks = Sinks::none;
  sources::RejectsSource source(run, options);

  // Labels are part of a pipeline, so each set of them needs a run of its own.
  std::vector<lake::Labels> label_sets = lake.catalog().logs().label_sets();
  if (label_sets.empty()) label_sets.emplace_back();
  for (const lake::Labels& labels : label_sets) {
    const auto config =
        std::make_shared<const runtime::Config>(compile(sources::with_labels(settings, labels)));
    runtime::check_lake(lake, *config);
    runtime::Runner(run, source, config, {.outputs = components().outputs}).run();
    if (run.report.was_stopped) return 1;
  }

  const LedgerLabels words{
      .read =
          fmt::format("rejects, {} of them from their original files", format_count(source.from_originals())),
      .kept = run.options.dry_run ? "but not stored: this is a dry run" : "in " + lake.root().string()};
  File::standard_output().write(
      arguments.has("--json")
          ? ledger_as_json(run.report, console.seconds(), {{"from_originals", source.from_originals()}})
          : ledger_as_text(run.report, words));
  return 0;
}

}  // namespace

Command replay_command() {
  return {.name = "replay",
          .summary = "Put the lake's rejects through a corrected pipeline",
          .examples =
              "logsmelt replay --nginx-conf /etc/nginx/nginx.conf\n"
              "logsmelt replay --config site.toml --dry-run /backup/logs",
          .options = with_pipeline_options(with_sink_options(with_day_options({
              {.name = "ORIGINAL",
               .value = "PATH",
               .help = "Files or folders that the logs have been moved to, if they have",
               .count = Option::Count::any},
              lake_option(),
              {.name = "--dry-run", .value = "", .help = "Show the ledger, and change nothing"},
              {.name = "--json", .value = "", .help = "Print the ledger as JSON"},
          }))),
          .run = run_replay};
}

}  // namespace logsmelt::cli
