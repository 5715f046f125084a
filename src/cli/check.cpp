#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "alerts/trial.h"
#include "alerts/webhook/client.h"
#include "alerts/wording.h"
#include "cli/console.h"
#include "cli/pipeline_options.h"
#include "cli/run_options.h"
#include "cli/stream_options.h"
#include "core/text.h"
#include "core/unicode.h"
#include "detect/scoring/policy.h"
#include "net/kafka/settings.h"
#include "outputs/kafka/route.h"
#include "runtime/cases.h"
#include "runtime/runner.h"
#include "sources/file/path_labels.h"
#include "sources/http/settings.h"

namespace logsmelt::cli {
namespace {

// Throws the errors that would otherwise appear only when the pipeline runs.
void test_run(const Arguments& arguments, const runtime::Config& config) {
  runtime::test_components(config, components());
  sources::check_path_labels(config.settings);
  if (arguments.has("--collect")) sources::require_collectable(config.settings, config.run);
  // The brokers may still come from a flag or from the input.
  const bool needs_sink =
      !config.run.lake || run_options_from(arguments).sinks == runtime::RunOptions::Sinks::required;
  if (needs_sink && outputs::compile_routes(config).empty()) throw runtime::no_sink_error(config);
}

void test_alerts(const Arguments& arguments, const runtime::Config& config,
                 const alerts::AlertSettings& settings) {
  if (arguments.has("--send-test") && settings.webhooks.empty()) {
    throw usage_error("there is no webhook to send a test to").hint("add a section [webhook.NAME]");
  }
  for (const alerts::Webhook& webhook : settings.webhooks) std::ignore = webhook.credentials();
  std::ranges::for_each(alerts::try_alerts(settings.alerts, config, arguments.find("--lake")), print_note);
}

// Tries every webhook, and returns the exit code.
int send_tests(const alerts::AlertSettings& settings) {
  int code = 0;
  for (const alerts::Webhook& webhook : settings.webhooks) {
    try {
      alerts::WebhookClient(webhook).deliver(alerts::test_message(webhook, settings.alerts));
      File::standard_output().write(fmt::format("{:<8} a test to {}\n", "sent", printable(webhook.name)));
    } catch (const Error& error) {
      print_error(error);
      code = 1;
    }
  }
  return code;
}

std::string describe_alert(const alerts::Alert& alert) {
  return fmt::format("{} ({}{}) {}", alert.name, alert.condition_name(),
                     alert.by.empty() ? "" : " by " + join(alert.by, ", "),
                     alert.notify.empty() ? "only on the dashboard" : "to " + join(alert.notify, ", "));
}

int run_check(const Arguments& given) {
  Arguments arguments = given;
  if (arguments.has("FILE")) arguments.set("--config", arguments.all("FILE"));
  if (arguments.has("--collect") && !arguments.has("--preset")) arguments.set("--preset", {"app"});
  runtime::Config config =
      compile(with_sink(settings_and_rules_from(arguments), arguments), engine::mask::MaskKey::ephemeral());
  engine::Pipeline& pipeline = config.pipeline;
  std::ranges::for_each(pipeline.grammar.notes, print_note);
  // A key file that is named must be readable, but `check` never creates a key.
  if (pipeline.mask.mode == engine::mask::MaskMode::hmac) {
    pipeline.mask.key = engine::mask::MaskKey::find(pipeline.mask.key_file).value_or(pipeline.mask.key);
  }
  test_run(arguments, config);
  const auto alert_settings = alerts::AlertSettings::compile(config.settings);
  test_alerts(arguments, config, alert_settings);
  const runtime::CaseResults results = runtime::run_cases(config.settings, pipeline);
  for (const Error& error : results.failures) print_error(error);
  if (!results.failures.empty()) {
    File::standard_output().write(
        fmt::format("{} of {} tests fail\n", results.failures.size(), results.cases));
    return 1;
  }

  std::vector<std::string> formats;
  for (const engine::parse::Layout& layout : pipeline.grammar.layouts) {
    if (!layout.format.detect_only && !std::ranges::contains(formats, layout.format.name)) {
      formats.push_back(layout.format.name);
    }
  }
  std::vector<std::string> steps;
  steps.reserve(pipeline.steps.size());
  for (const auto& [name, step] : pipeline.steps) steps.emplace_back(name);

  std::string text = printable(arguments.find("--config").value_or("the pipeline")) + " is valid\n";
  const auto line = [&](std::string_view name, const std::string& value) {
    text += fmt::format("{:<8} {}\n", name, printable(value));
  };
  line("formats",
       join(formats, ", ") +
           (pipeline.grammar.automatic ? " and the other built-in formats (chosen from a sample)" : ""));
  line("steps", join(steps, ", "));
  line("mask", engine::mask::mask_mode_names()[std::to_underlying(pipeline.mask.mode)]);
  for (const Schema& schema : pipeline.tables) line(schema.table, join(schema.fixed().names(), ", "));
  std::vector<std::string> sinks;
  for (const outputs::Route& route : outputs::compile_routes(config)) {
    sinks.push_back(fmt::format("{} to {}", pipeline.tables[route.table].table, route.topic));
  }
  if (!sinks.empty()) {
    line("sinks",
         join(sinks, ", ") +
             (net::kafka::Settings::of(config.settings).brokers.empty() ? " (once there are brokers)" : ""));
  }
  if (config.detection) {
    std::vector<std::string> flows;
    for (const detect::Flow& flow : config.detection->scoring.flows) flows.push_back(flow.name);
    line("flows", join(flows, ", "));
  }
  for (const alerts::Alert& alert : alert_settings.alerts) line("alert", describe_alert(alert));
  if (results.cases > 0) line("tests", fmt::format("all {} pass", results.cases));
  File::standard_output().write(text);
  return arguments.has("--send-test") ? send_tests(alert_settings) : 0;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Validate a pipeline file, run its [[test]] cases, and show what it would do",
          .examples = "logsmelt check --config site.toml",
          .options = with_pipeline_options(with_sink_options(
              {{.name = "FILE", .value = "FILE", .help = "The same as --config"},
               {.name = "--collect", .value = "", .help = "Check it for `serve --collect`"},
               {.name = "--send-test", .value = "", .help = "Post a test message to every [webhook.NAME]"},
               {.name = "--lake",
                .value = "DIR",
                .help = "Try the alerts' queries on this lake. Default: on empty tables"}})),
          .run = run_check};
}

}  // namespace logsmelt::cli
