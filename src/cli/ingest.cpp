#include <fmt/format.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/lake_options.h"
#include "cli/ledger_output.h"
#include "cli/pipeline_options.h"
#include "cli/run_options.h"
#include "cli/stream_options.h"
#include "core/text.h"
#include "runtime/runner.h"

namespace logsmelt::cli {
namespace {

void check_flag_conflicts(const Arguments& arguments) {
  for (const char* flag : {"--redo", "--as-new", "--dry-run"}) {
    if (arguments.has("--follow") && arguments.has(flag)) {
      throw usage_error(fmt::format("{} is for a single run, and cannot go with --follow", flag));
    }
  }
  if (!std::ranges::contains(arguments.all("INPUT"), "-")) return;
  if (arguments.has("--redo")) throw usage_error("--redo needs files: standard input is always new");
}

const runtime::SourceKind& source_kind_from(const Arguments& arguments) {
  const std::span kinds = components().sources;
  const auto named = std::ranges::find_if(kinds, [&](const runtime::SourceKind& kind) {
    return !kind.scheme.empty() && std::ranges::any_of(arguments.all("INPUT"), [&](const std::string& input) {
      return lower_case(input).starts_with(kind.scheme);
    });
  });
  const runtime::SourceKind& kind = named != kinds.end() ? *named : kinds.front();
  if (kind.scheme != "kafka://" && (arguments.has("--group") || arguments.has("--start"))) {
    throw usage_error("--group and --start are for a kafka:// input");
  }
  if (!kind.scheme.empty() && arguments.has("--as-new")) throw usage_error("--as-new needs files");
  return kind;
}

std::unique_ptr<net::HttpServer> serve_metrics(const Arguments& arguments, net::Metrics& metrics) {
  const auto address = arguments.find("--metrics");
  if (!address) return nullptr;
  metrics.mark_served();
  auto server = std::make_unique<net::HttpServer>(net::HttpLimits{.body = 0});
  const net::Endpoint endpoint = server->listen(
      net::Endpoint::parse(*address),
      [&](const net::HttpRequest& request, net::Respond respond) { respond(metrics.handle(request)); });
  print_note(fmt::format("serving http://{}/metrics", endpoint.to_string()));
  return server;
}

LedgerLabels ledger_labels_for(const Arguments& arguments, const runtime::Config& config) {
  if (arguments.has("--dry-run")) return {.kept = "but not stored: this is a dry run"};
  if (!config.run.lake) return {.kept = "for the sinks", .rejected = ""};
  return {.kept = "in " + lake_from(arguments).string()};
}

int run_ingest(const Arguments& arguments) {
  check_flag_conflicts(arguments);
  const runtime::SourceKind& kind = source_kind_from(arguments);
  Console console;
  std::optional<lake::Lake> lake;
  runtime::Run run{.options = run_options_from(arguments), .reporter = console};
  if (arguments.has("--follow")) run.options.signals = &runtime::Signals::of_process();
  const std::unique_ptr<runtime::Source> source = kind.open(run);
  runtime::ConfigLoader loader([&] { return with_sink(settings_from(arguments), arguments); },
                               arguments.find("--config"), components(), console);
  std::shared_ptr<const runtime::Config> config = loader.load(false);
  std::ranges::for_each(config->pipeline.grammar.notes, print_note);
  LedgerLabels words = ledger_labels_for(arguments, *config);
  runtime::Runner runner(run, *source, config, {.outputs = components().outputs, .loader = &loader});
  const auto server = serve_metrics(arguments, run.metrics);

  // A mistyped name should not leave an empty lake behind.
  run.options.dry_run |= !source->has_input();
  if (config->run.lake || run.options.dry_run || !source->traits().keeps_own_position) {
    run.lake = &lake.emplace(lake_to_write(arguments, *config, run.options.dry_run));
  }
  config = nullptr;  // a reload frees it
  runner.run();

  const int code = run.follows() ? console.conclude_following(run.report) : console.conclude(run.report);
  words.read =
      fmt::format("{}{} in {:.2f} s", run.options.redo ? "" : "new ", kind.records, console.seconds());
  if (arguments.has("--json")) {
    File::standard_output().write(ledger_as_json(run.report, console.seconds()));
  } else if (code == 0 || run.report.ledger.read() > 0) {
    File::standard_output().write(ledger_as_text(run.report, words));
  }
  return code;
}

}  // namespace

Command ingest_command() {
  return {.name = "ingest",
          .summary = "Store logs in the lake. Running it again adds only what is new",
          .examples =
              "logsmelt ingest /var/log/nginx\n"
              "logsmelt ingest --follow '/var/log/nginx/*access.log' --nginx-conf /etc/nginx/nginx.conf\n"
              "logsmelt ingest --redo access.log.gz --trusted-proxy 10.0.0.0/8\n"
              "logsmelt ingest --follow s3://cdn-logs/www/ --endpoint oss-cn-hangzhou.aliyuncs.com\n"
              "logsmelt ingest --follow kafka://127.0.0.1:9092/requests --preset airline --mask md5\n"
              "logsmelt ingest --follow access.log --preset ship --sink kafka://127.0.0.1:9092/logs",
          .options = with_input_options(with_stream_options({
              {.name = "INPUT",
               .value = "PATH",
               .help = "Files (plain or compressed), tar and zip archives, folders, quoted globs, - for "
                       "standard input, s3://BUCKET/PREFIX, webhdfs://HOST:PORT/PATH, or "
                       "kafka://BROKERS/TOPIC",
               .count = Option::Count::at_least_one},
              lake_option(),
              {.name = "--follow", .value = "", .help = "Keep storing new lines, until Ctrl-C or SIGTERM"},
              pipeline_option("--interval"),
              {.name = "--redo", .value = "", .help = "Replace the rows that were stored from these inputs"},
              {.name = "--as-new",
               .value = "",
               .help = "Store all lines of these files, even those that another stored log has"},
              {.name = "--dry-run", .value = "", .help = "Show the ledger, and store nothing"},
              pipeline_option("--no-detect"),
              pipeline_option("--no-merge"),
              retention_option(),
              {.name = "--json", .value = "", .help = "Print the run's ledger as JSON"},
              accept_new_key_option(),
          })),
          .run = run_ingest};
}

}  // namespace logsmelt::cli
