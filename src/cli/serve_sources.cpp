#include "cli/serve_sources.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/dashboard_options.h"
#include "cli/pipeline_options.h"
#include "cli/stream_options.h"
#include "core/environment.h"
#include "core/text.h"
#include "sources/http/collector.h"
#include "sources/receive/receiver.h"
#include "sources/receive/sender.h"

namespace logsmelt::cli {
namespace {

bool asks_for_http_lines(const Arguments& arguments) {
  return arguments.has("--receive") || arguments.has("--receive-listen");
}

// A file can have several, so that senders can move to a new token one at a time.
std::vector<std::string> senders_tokens(const Arguments& arguments) {
  const std::optional<std::string> file = arguments.find("--receive-token-file");
  const std::string origin = file.value_or("LOGSMELT_RECEIVE_TOKEN");
  const std::string text = file ? read_text_file(*file) : environment("LOGSMELT_RECEIVE_TOKEN");
  std::vector<std::string> tokens;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty()) tokens.push_back(checked_token(line, origin));
  }
  if (file && tokens.empty()) checked_token(text, origin);
  return tokens;
}

std::vector<std::string> tokens_for(const Arguments& arguments,
                                    const std::optional<net::Endpoint>& own_address,
                                    const server::Access& dashboard) {
  if (std::vector<std::string> tokens = senders_tokens(arguments); !tokens.empty()) return tokens;
  if (!dashboard.token.empty()) {
    print_note(
        "senders need the dashboard's token, which can also read the lake; --receive-token-file gives them "
        "their own");
    return {dashboard.token};
  }
  if (!own_address || own_address->is_loopback()) return {};
  throw usage_error(fmt::format("anyone who can reach {} could add rows to the lake, so it needs a token",
                                own_address->to_string()))
      .hint("give one with --receive-token-file FILE or LOGSMELT_RECEIVE_TOKEN");
}

std::vector<net::Endpoint> syslog_addresses(const Arguments& arguments, bool has_allowed_networks) {
  std::vector<net::Endpoint> endpoints;
  for (const std::string& address : arguments.list("--syslog")) {
    if (endpoints.emplace_back(net::Endpoint::parse(address)).is_loopback() || has_allowed_networks) continue;
    throw usage_error(
        fmt::format("anyone who can reach {} could add rows to the lake, so it needs a list of networks",
                    endpoints.back().to_string()))
        .hint("name those of your servers, as in --syslog-allow 10.0.0.0/8");
  }
  return endpoints;
}

// Beside a collector, which keeps --preset and --config, the receiver has flags of its own.
void use_receivers_pipeline(Arguments& arguments) {
  if (arguments.has("--config") && !arguments.has("--receive-config")) {
    print_note("--config is the collector's; to give the receiver a pipeline file, use --receive-config");
  }
  for (const std::string name : {"preset", "config"}) {
    arguments.unset("--" + name);
    if (const auto value = arguments.find("--receive-" + name)) arguments.set("--" + name, {*value});
  }
}

void refuse_flags(const Arguments& arguments, std::initializer_list<const char*> flags,
                  std::string_view needed) {
  for (const char* flag : flags) {
    if (arguments.has(flag)) throw usage_error(fmt::format("{} goes with {}", flag, needed));
  }
}

}  // namespace

std::vector<Option> with_receiver_options(std::vector<Option> own) {
  const auto add = [&](const char* name, const char* value, const char* help, bool is_repeatable = false) {
    own.push_back({.name = name,
                   .value = value,
                   .help = help,
                   .count = is_repeatable ? Option::Count::any : Option::Count::optional,
                   .group = "Logs from other machines"});
  };
  add("--receive", "", "Take lines or JSON at /v1/lines, and OTLP at /v1/logs");
  add("--receive-listen", "ADDR:PORT",
      "Take them at this address instead. It serves only those and /healthz");
  add("--receive-token-file", "FILE",
      "Senders need one of the tokens in this file. Default: LOGSMELT_RECEIVE_TOKEN, else the dashboard's");
  add("--syslog", "ADDR:PORT", "Take syslog over UDP and TCP. Repeatable", true);
  add("--syslog-allow", "CIDR|NAME|@FILE",
      "Take syslog only from these networks. A non-loopback address needs it. Repeatable", true);
  add("--receive-preset", "NAME", "With --collect, the preset for received lines. Default: web");
  add("--receive-config", "FILE", "With --collect, the pipeline file for received lines");
  return own;
}

bool asks_to_collect(const Arguments& arguments) {
  return arguments.has("--collect") || arguments.has("--collect-listen");
}

bool asks_to_receive(const Arguments& arguments) {
  return asks_for_http_lines(arguments) || arguments.has("--syslog");
}

void check_source_flags(const Arguments& arguments) {
  const bool collects = asks_to_collect(arguments);
  const bool receives = asks_to_receive(arguments);
  if (!collects && !receives) {
    refuse_flags(arguments,
                 {"--spool", "--sink", "--brokers", "--interval", "--no-detect", "--no-merge", "--retention",
                  "--accept-new-key"},
                 "--collect, --receive or --syslog");
  }
  if (!asks_for_http_lines(arguments)) refuse_flags(arguments, {"--receive-token-file"}, "--receive");
  if (!arguments.has("--syslog")) refuse_flags(arguments, {"--syslog-allow"}, "--syslog");
  if (!collects || !receives) {
    refuse_flags(arguments, {"--receive-preset", "--receive-config"},
                 "--collect and --receive together; otherwise use --preset and --config");
  } else if (arguments.has("--sink") || arguments.has("--brokers")) {
    throw usage_error("--sink and --brokers cannot say which of the two pipelines they are for")
        .hint("write kafka.brokers and [[sink]] in the file of --config or --receive-config");
  }
}

SourcePlan plan_collector(Arguments arguments) {
  if (!arguments.has("--preset")) arguments.set("--preset", {"app"});
  if (asks_to_receive(arguments)) {
    for (const char* flag : {"--log-format", "--nginx-conf", "--escape", "--no-detect"})
      arguments.unset(flag);
  }
  const auto own_address = arguments.find("--collect-listen").transform(net::Endpoint::parse);
  const auto read = [arguments] { return with_sink(settings_from(arguments), arguments); };
  const config::Setting file = read();
  sources::require_collectable(file, runtime::RunSettings::compile(file.find("run")));
  sources::CollectSettings settings = sources::CollectSettings::compile(file);
  if (const auto spool = arguments.find("--spool")) settings.spool = *spool;
  const auto open = [settings](runtime::Run& run, const runtime::Config& config) {
    return std::make_unique<sources::Collector>(run, config, settings);
  };
  return {.arguments = std::move(arguments),
          .parts = {.name = "collector",
                    .records = "uploads",
                    .announcement = "collecting at URL/collect, and from Countly SDKs at URL",
                    .read_settings = [read] { return sources::reading_spool(read()); },
                    .open = open,
                    .limits = static_cast<const sources::SpoolSettings&>(settings),
                    .own_address = own_address}};
}

SourcePlan plan_receiver(Arguments arguments, const server::Access& dashboard) {
  if (asks_to_collect(arguments)) use_receivers_pipeline(arguments);
  const auto own_address = arguments.find("--receive-listen").transform(net::Endpoint::parse);
  const auto read = [arguments] {
    return sources::with_sender_label(with_sink(settings_from(arguments), arguments));
  };
  config::Setting file = read();
  if (arguments.has("--syslog-allow")) {
    file.overlay(config::flag_setting("--syslog-allow", "receive.syslog_allow",
                                      arguments.all("--syslog-allow"), config::Setting::Kind::list));
  }
  sources::require_receivable(file, runtime::RunSettings::compile(file.find("run")));
  sources::ReceiveSettings settings = sources::ReceiveSettings::compile(file);
  if (const auto spool = arguments.find("--spool")) settings.spool = *spool;
  const bool takes_http = asks_for_http_lines(arguments);
  if (takes_http) settings.tokens = tokens_for(arguments, own_address, dashboard);
  settings.syslog = syslog_addresses(arguments, settings.syslog_allow.has_value());
  const auto open = [settings](runtime::Run& run, const runtime::Config& config) {
    auto receiver = std::make_unique<sources::Receiver>(run, config, settings);
    for (const net::Endpoint& endpoint : receiver->syslog_endpoints()) {
      print_note(fmt::format("receiving syslog at {}, over UDP and TCP, through the spool {}",
                             endpoint.to_string(), receiver->spool_folder().string()));
    }
    return receiver;
  };
  return {.arguments = std::move(arguments),
          .parts = {.name = "receiver",
                    .records = "lines",
                    .announcement = "receiving lines at URL/v1/lines, and OTLP at URL/v1/logs",
                    .read_settings = read,
                    .open = open,
                    .limits = static_cast<const sources::SpoolSettings&>(settings),
                    .own_address = own_address,
                    .takes_http = takes_http}};
}

}  // namespace logsmelt::cli
