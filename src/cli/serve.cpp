#include <fmt/format.h>

#include <future>
#include <list>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/dashboard_options.h"
#include "cli/lake_options.h"
#include "cli/pipeline_options.h"
#include "cli/routes.h"
#include "cli/serve_sources.h"
#include "cli/stream_options.h"
#include "core/environment.h"
#include "core/text.h"
#include "server/query_executor.h"

namespace logsmelt::cli {
namespace {

void announce(const net::Endpoint& endpoint, const server::DashboardSettings& settings) {
  print_note(
      fmt::format("serving the dashboard of {} at http://{}/", settings.lake.string(), endpoint.to_string()));
}

int serve_lake(const net::Endpoint& endpoint, const server::DashboardSettings& settings) {
  const runtime::Signals& signals = runtime::Signals::of_process();
  if (server::is_awaited(settings.lake)) {
    print_note(fmt::format("there is no lake `{}` yet; waiting for it", settings.lake.string()));
  } else {
    lake::Lake::open(settings.lake);
  }
  net::Metrics metrics;
  server::Dashboard dashboard(settings, metrics, print_warning);
  net::HttpServer server({});
  const net::Endpoint main = server.listen(endpoint, [&](net::HttpRequest request, net::Respond respond) {
    if (request.path == "/healthz") {
      respond(metrics.handle(request));
    } else {
      dashboard.handle(std::move(request), std::move(respond));
    }
  });
  announce(main, settings);
  while (!signals.should_stop()) {
    signals.sleep_until(std::chrono::steady_clock::now() + std::chrono::hours(1));
  }
  dashboard.stop();
  server.stop();
  return 0;
}

net::HttpLimits limits_for(const std::list<ServedRun>& runs) {
  net::HttpLimits limits{.buffered = 0, .timeout = {}};
  for (const ServedRun& run : runs) {
    const sources::SpoolSettings& own = run.parts().limits;
    limits.buffered = std::max({limits.buffered, run.memory() / 8, 2 * own.max_body});
    limits.timeout = std::max(limits.timeout, std::chrono::milliseconds(own.timeout));
  }
  return limits;
}

// Passes the process's signals on. The server stops first, so each run's last round has all that was
// accepted.
int run_until_stopped(std::list<ServedRun>& runs, server::Dashboard& dashboard, net::HttpServer& server) {
  runtime::Signals& signals = runtime::Signals::of_process();
  for (ServedRun& run : runs) run.start();
  while (!signals.should_stop()) {
    signals.sleep_until(std::chrono::steady_clock::now() + std::chrono::hours(1));
    if (!signals.take_reload()) continue;
    for (ServedRun& run : runs) run.signals().ask_to_reload();
  }
  dashboard.stop();
  server.stop();
  for (ServedRun& run : runs) run.signals().ask_to_stop();
  int code = 0;
  for (ServedRun& run : runs) code = std::max(code, run.conclude());
  return code;
}

int serve_with_sources(const Arguments& arguments, const net::Endpoint& endpoint,
                       server::DashboardSettings shown) {
  runtime::Signals::of_process();  // from now on, a signal waits for the runs
  std::vector<SourcePlan> plans;
  if (asks_to_collect(arguments)) plans.push_back(plan_collector(arguments));
  if (asks_to_receive(arguments)) plans.push_back(plan_receiver(arguments, shown.access));
  Console console;
  net::Metrics metrics;
  std::list<ServedRun> runs;
  for (SourcePlan& plan : plans) runs.emplace_back(plan.arguments, std::move(plan.parts), console, metrics);

  std::promise<std::string> collector_url;
  if (asks_to_collect(arguments)) shown.collector_url = collector_url.get_future();
  server::Dashboard dashboard(shown, metrics, print_warning);
  net::HttpServer server(limits_for(runs));
  Routes main{.other = std::bind_front(&server::Dashboard::handle, &dashboard)};
  std::map<const ServedRun*, net::Endpoint> apart;
  for (const ServedRun& run : runs) {
    main.checked.push_back(&run.source());
    if (const auto& address = run.parts().own_address) {
      apart[&run] =
          Routes{.served = {&run.source()}, .checked = {&run.source()}}.listen(server, *address, metrics);
    } else if (run.parts().takes_http) {
      main.served.push_back(&run.source());
    }
  }
  // The dashboard comes last, so that none of its requests waits for a URL that an error keeps from coming.
  const net::Endpoint bound = main.listen(server, endpoint, metrics);
  const auto url_of = [&](const ServedRun& run) {
    return "http://" + (apart.contains(&run) ? apart.at(&run) : bound).to_string();
  };
  collector_url.set_value(url_of(runs.front()));
  announce(bound, shown);
  for (const ServedRun& run : runs) {
    if (!run.parts().takes_http) continue;
    print_note(fmt::format("{}, through the spool {}",
                           replace_all(run.parts().announcement, {{"URL", url_of(run)}}),
                           run.source().spool_folder().string()));
  }
  return run_until_stopped(runs, dashboard, server);
}

int run_serve(const Arguments& arguments) {
  if (!environment(server::QueryProcess::kWorkerVariable).empty()) return run_query_worker(arguments);
  const net::Endpoint endpoint = net::Endpoint::parse(arguments.find("--listen").value_or("127.0.0.1:8080"));
  const server::DashboardSettings settings = dashboard_from(arguments, endpoint);
  check_source_flags(arguments);
  if (asks_to_collect(arguments) || asks_to_receive(arguments))
    return serve_with_sources(arguments, endpoint, settings);
  return serve_lake(endpoint, settings);
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Serve the dashboard and its API, and take other machines' logs or apps' uploads",
          .examples =
              "logsmelt serve\n"
              "logsmelt serve --listen 0.0.0.0:8080 --token-file token.txt\n"
              "logsmelt serve --receive-listen 0.0.0.0:4318 --receive-token-file senders.txt\n"
              "logsmelt serve --syslog 0.0.0.0:5514 --syslog-allow 10.0.0.0/8\n"
              "logsmelt serve --collect\n"
              "logsmelt serve --collect --collect-listen 0.0.0.0:8081 --trusted-proxy 10.0.0.0/8",
          .options = with_pipeline_options(with_dashboard_options(with_sink_options(with_receiver_options({
              {.name = "--collect",
               .value = "",
               .help = "Take uploads at /collect and /1.html, and from Countly SDKs, with the app preset"},
              {.name = "--listen",
               .value = "ADDR:PORT",
               .help = "Default: 127.0.0.1:8080. A non-loopback address needs a token"},
              {.name = "--collect-listen",
               .value = "ADDR:PORT",
               .help = "Take uploads at this address instead. It serves only uploads and /healthz"},
              {.name = "--spool",
               .value = "DIR",
               .help = "Where uploads and received lines wait, unmasked. Default: LAKE.spool"},
              lake_option(),
              pipeline_option("--interval"),
              pipeline_option("--no-detect"),
              pipeline_option("--no-merge"),
              retention_option(),
              accept_new_key_option(),
          })))),
          .run = run_serve};
}

}  // namespace logsmelt::cli
