#include "sources/http/collector.h"

#include <fmt/format.h>

#include <mutex>

#include "runtime/pipeline_instance.h"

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
    : SpooledSource(run, "collector", kBacklog, spool_beside(run.lake->root(), settings.spool), settings),
      settings_(std::move(settings)),
      devices_(spool_folder() / "devices.db", settings_.devices_for),
      reader_(settings_, run.lake->zone(), devices_) {
  follow_config(config);
  if (settings_.max_rate > 0) rate_limit_.emplace(settings_.max_rate);
  run.metrics.add(kEmptyUploads, 0);
}

void Collector::follow_config(const runtime::Config& config) {
  reloadable_ =
      std::make_shared<const Reloadable>(config.pipeline.grammar.trusted, LogArrays(config.settings));
}

net::HttpResponse Collector::response_to(const Receipt& receipt, Outcome outcome) {
  if (outcome != Outcome::stored && outcome != Outcome::repeated) return busy_with(outcome);
  if (outcome == Outcome::stored) {
    if (!receipt.has_logs) run().metrics.add(kEmptyUploads, 1);
    if (receipt.skipped > 0) run().metrics.add(kSkipped, static_cast<double>(receipt.skipped));
  }
  return receipt.response(outcome == Outcome::repeated);
}

void Collector::finish_response(net::HttpResponse& response, const Cors& cors, bool is_upload) {
  if (is_upload) run().metrics.add(kUploads, 1, std::to_string(response.status));
  cors.add_headers(response);
}

void Collector::on_refusal(const net::HttpRequest& head, net::HttpResponse& response) {
  finish_response(response, Cors(head, settings_.origins), true);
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
    return std::unexpected(too_many_requests(settings_.max_rate));
  }
  return reader_.read(std::move(request), client, current->arrays);
}

void Collector::handle(net::HttpRequest request, net::Respond respond) {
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
    spool().add(std::move(accepted->uploads),
                [this, finish = std::move(answer), receipt = std::move(accepted->receipt)](
                    Outcome outcome) mutable { finish(response_to(receipt, outcome), true); });
  }
}

void Collector::prepare(bool /*is_last*/) {
  if (const auto error = devices_.commit()) {
    run().reporter.warn(fmt::format(
        "Countly devices are not remembered, so rows may lack their version and first id: {}. If the file is "
        "damaged, delete it",
        error->what()));
  }
  if (has_limited_ && !std::exchange(has_told_of_limit_, true)) {
    run().reporter.warn(
        "a client is over collect.max_rate, and gets 429; if it is your proxy, name it with --trusted-proxy");
  }
}

void Collector::process(const Segment& segment, SegmentReader& reader, const runtime::Chunk& base,
                        runtime::PipelineInstance& instance) {
  const std::string name = segment.file_name();
  std::mutex mutex;
  uint64_t chunks = 0;
  int64_t position = 1;
  std::atomic<bool> is_cancelled = false;
  const auto task = [&](runtime::Worker& worker) {
    SegmentBlock block;
    for (std::unique_lock lock(mutex); !is_cancelled && reader.next(block); lock.lock()) {
      runtime::Chunk chunk = base;
      chunk.index = chunks++;
      chunk.records.texts = block.records;
      chunk.records.source = name;
      chunk.records.first_position = position;
      position += std::ssize(block.records);
      lock.unlock();
      worker.process(chunk);
    }
  };
  instance.read({.bytes = segment.bytes, .task = task, .cancel = [&] { is_cancelled = true; }});
}

}  // namespace logsmelt::sources
