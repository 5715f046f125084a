#include "sources/http/collector.h"

#include <fmt/format.h>

#include <mutex>

#include "core/deadline.h"
#include "core/text.h"
#include "runtime/pipeline_instance.h"
#include "runtime/stream_log.h"

namespace logsmelt::sources {
namespace {

using Outcome = Spool::Outcome;

constexpr net::Metric kUploads{
    .name = "uploads_total", .help = "Uploads, by the status of their answer", .label = "status"};
constexpr net::Metric kEmptyUploads{.name = "empty_uploads_total",
                                    .help = "Uploads that were accepted, but held no log"};
constexpr net::Metric kSkipped{
    .name = "skipped_entries_total",
    .help = "Countly events, and requests of a bulk, that were left out as invalid"};
constexpr net::Metric kBacklog{.name = "spool_bytes",
                               .help = "Uploads that are acknowledged and not yet in the lake"};

// Spooled bodies are not masked, and a lake is often shared.
Path spool_beside(const Path& root, const std::optional<Path>& given) {
  const Path lake = real_path(root);
  const Path spool = real_path(given.value_or(Path(lake).concat(".spool")));
  if (*spool.lexically_relative(lake).begin() == "..") return spool;
  throw usage_error("the spool holds unmasked uploads, so it cannot be inside the lake")
      .hint("name another with --spool");
}

net::HttpResponse busy_with(Outcome problem) {
  return net::HttpResponse::busy(problem == Outcome::backlog ? "too many uploads are waiting to be stored"
                                                             : "the disk is full or failing");
}

std::optional<net::HttpResponse> check_method(const net::HttpRequest& request) {
  const bool takes_get = countly::Api::serves(request.path);
  if (request.method == "POST" || (takes_get && request.method == "GET")) return std::nullopt;
  net::HttpResponse response =
      net::HttpResponse::error(405, takes_get ? "this path takes GET and POST" : "uploads are POSTed");
  response.headers.emplace_back("Allow", takes_get ? "GET, POST, OPTIONS" : "POST, OPTIONS");
  return response;
}

}  // namespace

Collector::Collector(runtime::Run& run, const runtime::Config& config, CollectSettings settings)
    : run_(run),
      settings_(std::move(settings)),
      folder_(spool_beside(run.lake->root(), settings_.spool)),
      devices_(folder_ / "devices.db", settings_.devices_for),
      reader_(settings_, run.lake->zone(), devices_),
      spool_(folder_, settings_) {
  follow_config(config);
  if (settings_.max_rate > 0) rate_limit_.emplace(settings_.max_rate);
  run_.metrics.add(kEmptyUploads, 0);
  run_.source_metrics.watch_backlog(
      [this] { return runtime::SourceMetrics::Backlog{{"collector", spool_.backlog()}}; });
}

void Collector::follow_config(const runtime::Config& config) {
  reloadable_ =
      std::make_shared<const Reloadable>(config.pipeline.grammar.trusted, LogArrays(config.settings));
}

void Collector::stop_serving() {
  if (stop_serving_) std::exchange(stop_serving_, nullptr)();
}

net::HttpResponse Collector::response_to(const Receipt& receipt, Outcome outcome) {
  if (outcome != Outcome::stored && outcome != Outcome::repeated) return busy_with(outcome);
  if (outcome == Outcome::stored) {
    if (!receipt.has_logs) run_.metrics.add(kEmptyUploads, 1);
    if (receipt.skipped > 0) run_.metrics.add(kSkipped, static_cast<double>(receipt.skipped));
  }
  return receipt.response(outcome == Outcome::repeated);
}

void Collector::finish_response(net::HttpResponse& response, const Cors& cors, bool is_upload) {
  if (is_upload) run_.metrics.add(kUploads, 1, std::to_string(response.status));
  cors.add_headers(response);
}

void Collector::on_refusal(const net::HttpRequest& request, net::HttpResponse& response) {
  if (takes_uploads_at(request.path)) finish_response(response, Cors(request, settings_.origins), true);
}

std::expected<Accepted, net::HttpResponse> Collector::accept(net::HttpRequest request) {
  if (request.method == "OPTIONS") return std::unexpected(Cors::answer_preflight(request));
  if (auto refusal = check_method(request)) return std::unexpected(std::move(*refusal));
  const std::shared_ptr<const Reloadable> current = reloadable_.load();
  const engine::parse::TrustedProxies& trusted = current->trusted;
  const Address client =
      trusted.addresses.contains(request.peer)
          ? trusted.client_in(request.header(settings_.forwarded_header)).value_or(request.peer)
          : request.peer;
  if (rate_limit_ && !settings_.unlimited.contains(client) && !trusted.addresses.contains(client) &&
      !rate_limit_->allows(client, RateLimit::Clock::now())) {
    has_limited_ = true;
    net::HttpResponse response = net::HttpResponse::error(
        429, fmt::format("this address has sent more than {} requests a second", settings_.max_rate));
    response.headers.emplace_back("Retry-After", "1");
    return std::unexpected(std::move(response));
  }
  return reader_.read(std::move(request), client, current->arrays);
}

void Collector::handle(net::HttpRequest request, net::Respond respond) {
  if (request.path == "/healthz") {
    const auto problem = spool_.problem();
    respond(problem ? busy_with(*problem) : run_.metrics.handle(request));
    return;
  }
  if (!takes_uploads_at(request.path)) {
    respond(net::HttpResponse::error(404, "there is no such path"));
    return;
  }
  const Cors cors(request, settings_.origins);
  auto answer = [this, cors, send = std::move(respond), is_get = request.method == "GET"](
                    net::HttpResponse response, bool is_upload) mutable {
    finish_response(response, cors, is_upload);
    if (is_get) response.headers.emplace_back("Cache-Control", "no-store");
    send(std::move(response));
  };
  if (!cors.is_allowed()) {
    answer(net::HttpResponse::error(403, "the page's origin is not in collect.origins"), true);
  } else if (auto accepted = accept(std::move(request)); !accepted) {
    const bool is_refusal = accepted.error().status != 200;  // a preflight or a health check is no upload
    answer(std::move(accepted.error()), is_refusal);
  } else if (accepted->uploads.empty()) {
    answer(response_to(accepted->receipt, Outcome::stored), true);
  } else {
    spool_.add(std::move(accepted->uploads),
               [this, finish = std::move(answer), receipt = std::move(accepted->receipt)](
                   Outcome outcome) mutable { finish(response_to(receipt, outcome), true); });
  }
}

runtime::Source::State Collector::read(runtime::PipelineInstance& instance) {
  const bool is_last = run_.should_stop();
  if (is_last) stop_serving();
  if (const auto error = devices_.commit()) {
    run_.reporter.warn(fmt::format(
        "Countly devices are not remembered, so rows may lack their version and first id: {}. If the file is "
        "damaged, delete it",
        error->what()));
  }
  // At shutdown, a long backlog stays safely in the spool until the next start.
  const Deadline shutdown(std::chrono::seconds(10));
  for (const Segment& segment : spool_.seal()) {
    if (is_last ? shutdown.has_passed() : run_.should_stop()) break;
    store(segment, instance);
  }
  is_failing_ = false;
  report_spool();
  return is_last ? State::ended : State::idle;
}

bool Collector::recover(const Error& error) {
  report_spool();
  if (run_.should_stop()) return false;
  if (!std::exchange(is_failing_, true)) {
    run_.reporter.failed(error);
    run_.reporter.warn("uploads wait in the spool until the lake can take them");
  }
  return true;
}

void Collector::report_spool() {
  run_.metrics.set(kBacklog, static_cast<double>(spool_.backlog()));
  if (has_limited_ && !std::exchange(has_told_of_limit_, true)) {
    run_.reporter.warn(
        "a client is over collect.max_rate, and gets 429; if it is your proxy, name it with --trusted-proxy");
  }
  if (const auto error = spool_.take_failure()) {
    run_.reporter.warn(
        fmt::format("uploads are refused, since the spool cannot be written: {}", error->what()));
  }
}

void Collector::store(const Segment& segment, runtime::PipelineInstance& instance) {
  runtime::StreamLog log(*run_.lake, instance.pipeline().labels, "collector " + segment.run);
  SegmentReader reader(spool_.path_of(segment));
  const auto acknowledge = [&] {
    const SegmentContent content = reader.finish();
    spool_.retire(segment, content);
    if (content.damaged_lines == 0) return;
    run_.reporter.warn(
        fmt::format("{} lines were torn by a power cut or damaged since; {}.damaged has them, unmasked",
                    content.damaged_lines, spool_.path_of(segment).string()));
  };
  // A crash between the commit and the deletion leaves a segment that the lake already has.
  if (std::cmp_greater_equal(parse_digits(log.position()).value_or(0), segment.number)) {
    acknowledge();
    return;
  }

  const std::string name = segment.file_name();
  std::mutex mutex;
  uint64_t chunks = 0;
  int64_t position = 1;
  std::atomic<bool> is_cancelled = false;
  const auto task = [&](runtime::Worker& worker) {
    SegmentBlock block;
    for (std::unique_lock lock(mutex); !is_cancelled && reader.next(block); lock.lock()) {
      const runtime::Chunk chunk{
          .index = chunks++,
          .records = {.texts = block.records, .source = name, .first_position = position, .log_id = log.id()},
          .pruned_before = log.pruned_before()};
      position += std::ssize(block.records);
      lock.unlock();
      worker.process(chunk);
    }
  };
  instance.read({.bytes = segment.bytes, .task = task, .cancel = [&] { is_cancelled = true; }});
  if (!instance.commit({.source = "collector",
                        .changes = {.positions = {log.advance(std::to_string(segment.number))}},
                        .acknowledge = acknowledge})) {
    throw failure("another collector is storing a copy of this spool");
  }
}

}  // namespace logsmelt::sources
