#pragma once

#include <atomic>
#include <memory>

#include "engine/parse/clients.h"
#include "sources/http/rate_limit.h"
#include "sources/http/spooled_source.h"
#include "sources/receive/sender_streams.h"
#include "sources/receive/syslog_server.h"

namespace logsmelt::sources {

// The source for log lines that other machines send, over HTTP and syslog.
class Receiver final : public SpooledSource {
 public:
  // The run must have its lake. It listens for syslog at once.
  Receiver(runtime::Run& run, const runtime::Config& config, ReceiveSettings settings);

  [[nodiscard]] bool serves(std::string_view path) const override;
  std::expected<size_t, net::HttpResponse> admit(const net::HttpRequest& head) override;
  void handle(net::HttpRequest request, net::Respond respond) override;
  void on_refusal(const net::HttpRequest& head, net::HttpResponse& response) override;

  [[nodiscard]] std::vector<net::Endpoint> syslog_endpoints() const;

  void validate(const runtime::Plan& plan) const override {
    require_receivable(plan.config->settings, plan.config->run);
  }
  void use(const runtime::Plan& plan) override;
  void finish() override;

 private:
  // What other threads need of the pipeline, which can be reloaded.
  struct Reloadable {
    engine::parse::TrustedProxies trusted;
    bool unwraps;
  };

  struct Pending {
    net::HttpRequest request;
    net::Respond respond;
  };

  void prepare(bool is_last) override;
  void process(const Segment& segment, SegmentReader& reader, const runtime::Chunk& base,
               runtime::PipelineInstance& instance) override;
  void follow_config(const runtime::Config& config);
  [[nodiscard]] Address client_of(const net::HttpRequest& request) const;
  [[nodiscard]] std::optional<net::HttpResponse> check_access(const net::HttpRequest& head) const;
  void decode(Pending pending);

  ReceiveSettings settings_;
  std::atomic<std::shared_ptr<const Reloadable>> reloadable_;
  std::optional<RateLimit> rate_limit_;
  std::unique_ptr<SenderStreams> streams_ = std::make_unique<SenderStreams>();
  std::atomic<size_t> unwritten_ = 0;  // bytes that are decoded and not yet on disk
  BackgroundQueue<Pending> decoder_;   // a large body would hold up the server's only thread
  std::unique_ptr<SyslogInbox> inbox_;
  std::unique_ptr<SyslogServer> syslog_;
};

}  // namespace logsmelt::sources
