#include "sources/receive/receiver.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "net/http/token.h"
#include "runtime/pipeline_instance.h"
#include "sources/receive/requests.h"
#include "sources/receive/sender.h"

namespace logsmelt::sources {
namespace {

constexpr net::Metric kReceivedRequests{.name = "receive_requests_total",
                                        .help = "Requests with logs, by the status of their answer",
                                        .label = "status"};
constexpr net::Metric kRefusedRecords{.name = "otlp_rejected_records_total",
                                      .help = "OTLP log records that held no line"};
constexpr net::Metric kReceivedBacklog{.name = "receive_spool_bytes",
                                       .help = "Received lines that are on disk and not yet in the lake"};

// A collector may have the folder itself.
Path folder_for_lines(const Path& spool) {
  make_private_folder(spool);
  return spool / "lines";
}

}  // namespace

Receiver::Receiver(runtime::Run& run, const runtime::Config& config, ReceiveSettings settings)
    : SpooledSource(run, "receiver", kReceivedBacklog,
                    folder_for_lines(spool_beside(run.lake->root(), settings.spool)), settings),
      settings_(std::move(settings)),
      decoder_([this](std::span<Pending> requests, const std::stop_token&) {
        for (Pending& pending : requests) decode(std::move(pending));
      }) {
  follow_config(config);
  if (settings_.max_rate > 0) rate_limit_.emplace(settings_.max_rate);
  if (settings_.syslog.empty()) return;
  inbox_ = std::make_unique<SyslogInbox>(spool(), run.metrics);
  syslog_ = std::make_unique<SyslogServer>(settings_, *inbox_, run.metrics);
}

void Receiver::follow_config(const runtime::Config& config) {
  reloadable_ = std::make_shared<const Reloadable>(config.pipeline.grammar.trusted, config.pipeline.unwraps);
}

void Receiver::use(const runtime::Plan& plan) {
  follow_config(*plan.config);
  streams_->forget_formats();
}

std::vector<net::Endpoint> Receiver::syslog_endpoints() const {
  return syslog_ ? syslog_->endpoints() : std::vector<net::Endpoint>();
}

void Receiver::finish() {
  prepare(true);  // a run that fails has no last round
  if (inbox_) run().report.dropped = inbox_->dropped();
}

bool Receiver::serves(std::string_view path) const {
  return path == kLinesPath || path == kOtlpPath;
}

Address Receiver::client_of(const net::HttpRequest& request) const {
  const std::shared_ptr<const Reloadable> current = reloadable_.load();
  if (!current->trusted.addresses.contains(request.peer)) return request.peer;
  return current->trusted.client_in(request.header("x-forwarded-for")).value_or(request.peer);
}

std::optional<net::HttpResponse> Receiver::check_access(const net::HttpRequest& head) const {
  if (!settings_.tokens.empty()) {
    const auto is_given = [&](const std::string& token) { return !net::check_token(head, token); };
    if (std::ranges::any_of(settings_.tokens, is_given)) return std::nullopt;
    return net::check_token(head, settings_.tokens.front());
  }
  // Without a token the server is on loopback, which a proxy or a page in a local browser can also reach.
  if (!net::is_forwarded(head) && head.header("origin").empty()) return std::nullopt;
  return net::HttpResponse::error(
      403, "the request came through a proxy or from a page, and the server has no token",
      "start it with --receive-token-file FILE");
}

std::expected<size_t, net::HttpResponse> Receiver::admit(const net::HttpRequest& head) {
  std::optional<net::HttpResponse> refusal = check_access(head);
  if (!refusal) refusal = check_head(head);
  if (!refusal && rate_limit_ && !rate_limit_->allows(client_of(head), RateLimit::Clock::now())) {
    refusal = too_many_requests(settings_.max_rate);
  }
  if (refusal) return std::unexpected(std::move(*refusal));
  return settings_.max_body;
}

void Receiver::on_refusal(const net::HttpRequest& head, net::HttpResponse& response) {
  run().metrics.add(kReceivedRequests, 1, std::to_string(response.status));
  response = Responses(head).refusal(std::move(response));
}

void Receiver::handle(net::HttpRequest request, net::Respond respond) {
  decoder_.push({.request = std::move(request), .respond = std::move(respond)});
}

void Receiver::decode(Pending pending) {
  // The server limits only the bodies as they were sent, and those may be compressed.
  constexpr size_t kMostUnwritten = size_t{32} << 20;
  for (size_t bytes = unwritten_; bytes > kMostUnwritten; bytes = unwritten_) unwritten_.wait(bytes);

  const Responses responses(pending.request);
  auto answer = [this, send = std::move(pending.respond)](net::HttpResponse response) mutable {
    run().metrics.add(kReceivedRequests, 1, std::to_string(response.status));
    send(std::move(response));
  };
  const ReadingOptions options{.client = client_of(pending.request),
                               .max_body = settings_.max_body,
                               .unwraps = reloadable_.load()->unwraps};
  auto received = read_lines_in(std::move(pending.request), options);
  if (!received) {
    answer(responses.refusal(std::move(received.error())));
    return;
  }
  const size_t size = received->upload ? received->upload->line.size() : 0;
  auto done = [this, responses, size, finish = std::move(answer),
               rejected = received->rejected](Spool::Outcome outcome) mutable {
    unwritten_ -= size;
    unwritten_.notify_one();
    const bool is_repeated = outcome == Spool::Outcome::repeated;
    const bool is_stored = outcome == Spool::Outcome::stored;
    if (is_stored && rejected > 0) run().metrics.add(kRefusedRecords, static_cast<double>(rejected));
    finish(is_stored || is_repeated ? responses.success(is_repeated, rejected)
                                    : responses.refusal(busy_with(outcome)));
  };
  if (!received->upload) {
    done(Spool::Outcome::stored);
    return;
  }
  unwritten_ += size;
  std::vector<Upload> uploads;
  uploads.push_back(std::move(*received->upload));
  spool().add(std::move(uploads), std::move(done));
}

void Receiver::prepare(bool is_last) {
  if (!syslog_) return;
  if (is_last) {
    spool().lift_limit();
    syslog_->stop();
    inbox_->close();
  }
  for (const auto& [reason, count] : inbox_->dropped()) {
    const std::string warning =
        fmt::format("syslog messages were dropped, because {}", SyslogInbox::explain(reason));
    if (run().is_news(warning)) run().reporter.warn(warning);
  }
}

void Receiver::process(const Segment& segment, SegmentReader& reader, const runtime::Chunk& base,
                       runtime::PipelineInstance& instance) {
  const engine::Pipeline& pipeline = instance.pipeline();
  // A read that fails leaves the streams in the middle of the segment, so they are put back only after it.
  std::unique_ptr<SenderStreams> streams = std::exchange(streams_, std::make_unique<SenderStreams>());
  std::mutex mutex;
  uint64_t chunks = 0;
  std::set<std::string> notes;
  bool is_done = false;
  const auto task = [&](runtime::Worker& worker) {
    LineBlock block;
    for (std::unique_lock lock(mutex); !is_done; lock.lock()) {
      is_done = true;  // also if next() throws
      const std::optional<std::string> sender = streams->next(reader, pipeline, block);
      if (!sender) break;
      is_done = false;
      if (!block.note.empty()) notes.insert(block.note);
      runtime::Chunk chunk = block.chunk(base);
      chunk.index = chunks++;
      lock.unlock();
      const lake::Labels labels = labels_of_sender(pipeline.labels, *sender);
      chunk.records.source = *sender;
      chunk.records.labels = &labels;
      worker.process(chunk);
    }
  };
  const auto cancel = [&] {
    const std::scoped_lock lock(mutex);
    is_done = true;
  };
  instance.read({.bytes = segment.bytes, .task = task, .cancel = cancel});
  streams_ = std::move(streams);
  for (const std::string& note : notes) instance.note_once(note);
}

}  // namespace logsmelt::sources
