#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/console.h"
#include "cli/lake_options.h"
#include "cli/pipeline_options.h"
#include "cli/report_output.h"
#include "cli/run_options.h"
#include "outputs/stats/aggregator.h"
#include "runtime/runner.h"
#include "sources/bucket/source.h"

namespace logsmelt::cli {
namespace {

int run_stats(const Arguments& arguments) {
  const std::vector<std::string> names{"traffic", "kpi", "clients"};
  constexpr std::array kMakers{outputs::make_traffic_aggregator, outputs::make_kpi_aggregator,
                               outputs::make_clients_aggregator};
  const size_t chosen = arguments.choice("--report", names);
  query::Report report = query::Report::named(names[chosen]);
  if (report.judges_visits) {
    report.definition =
        "Daily traffic. Pageviews are pages served to user agents that name no bot. Visitors are the "
        "distinct\n"
        "pairs of address and user agent among the pageviews. ips counts the addresses of all requests.";
  }
  ReportOutput output(report, arguments);

  const auto config = std::make_shared<runtime::Config>(
      compile(settings_and_rules_from(arguments), engine::mask::MaskKey::ephemeral()));
  config->pipeline.error_table.reset();  // no report here reads it
  const engine::Pipeline& pipeline = config->pipeline;
  std::ranges::for_each(pipeline.grammar.notes, print_note);
  const Zone zone = config->run.zone ? *config->run.zone : Zone::of_machine();
  const lake::FileFilter days = days_from(arguments, zone);
  const runtime::Budget budget = runtime::Budget::of(config->run);
  const std::unique_ptr<outputs::Aggregator> aggregator =
      kMakers[chosen](pipeline.tables.front(), {.zone = zone,
                                                .day = day_from(arguments, "--day", zone),
                                                .from = days.from.value_or(INT32_MIN),
                                                .to = days.to.value_or(INT32_MAX),
                                                .spider_keywords = pipeline.spider_keywords,
                                                .memory = budget.output_memory() * budget.workers,
                                                .workers = budget.workers});
  engine::EngineOptions wanted{.columns = aggregator->columns(),
                               .takes_numbered_clients = aggregator->takes_numbered_clients()};
  if (aggregator->searches_agents_only()) {
    wanted.prefilter = {.column = "user_agent", .words = pipeline.spider_keywords};
  }
  Console console;
  runtime::Run run{.options = run_options_from(arguments), .reporter = console};
  const auto source = sources::open_files_and_buckets(run);
  runtime::Runner(run, *source, config, {.output = aggregator.get(), .engine = wanted}).run();
  const int code = console.conclude(run.report);
  if (aggregator->is_broken() || (code != 0 && run.report.count(runtime::InputReport::Status::read) == 0)) {
    return code;
  }
  if (code != 0) {
    print_warning("the results are incomplete: a failed input is counted only as far as it was read");
  }
  if (run.report.ledger.rejected() > 0) {
    print_note(fmt::format("rejected: {}; `logsmelt pipe --table rejects` shows them",
                           list_counts(run.report.ledger.rejected_by)));
  }
  aggregator->write_result(output);
  if (report.judges_visits) {
    print_note(
        "stats sees only user agents, so bots that pose as browsers count as visitors; `ingest` and `report` "
        "leave them out");
  }
  return code;
}

}  // namespace

Command stats_command() {
  return {
      .name = "stats",
      .summary = "Compute one report directly from logs, in one pass and without a lake",
      .examples = "logsmelt stats /var/log/nginx\nlogsmelt stats access.log --report kpi --day 2025-03-14",
      .options = with_input_options(with_day_options({
          {.name = "INPUT",
           .value = "PATH",
           .help = "Files, folders, s3:// or webhdfs:// URLs, or - for standard input",
           .count = Option::Count::at_least_one},
          {.name = "--report", .value = "traffic|kpi|clients", .help = "Default: traffic"},
          {.name = "--day",
           .value = "DAY",
           .help = "Only this day; for kpi, the day beside the total (default: yesterday)"},
          format_option(),
          ReportOutput::limit_option(),
      })),
      .run = run_stats};
}

}  // namespace logsmelt::cli
