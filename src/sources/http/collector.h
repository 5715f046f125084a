#pragma once

#include <atomic>
#include <memory>

#include "engine/parse/clients.h"
#include "sources/http/cors.h"
#include "sources/http/device_store.h"
#include "sources/http/rate_limit.h"
#include "sources/http/spooled_source.h"

namespace logsmelt::sources {

// The source for apps' uploads.
class Collector final : public SpooledSource {
 public:
  // The run must have its lake.
  Collector(runtime::Run& run, const runtime::Config& config, CollectSettings settings);

  [[nodiscard]] bool serves(std::string_view path) const override {
    return path == "/collect" || path == "/1.html" || countly::Api::serves(path);
  }
  std::expected<size_t, net::HttpResponse> admit(const net::HttpRequest& /*head*/) override {
    return settings_.max_body;
  }
  void handle(net::HttpRequest request, net::Respond respond) override;
  // Counts the refusal, and lets a page read it.
  void on_refusal(const net::HttpRequest& head, net::HttpResponse& response) override;

  void validate(const runtime::Plan& plan) const override {
    require_collectable(plan.config->settings, plan.config->run);
  }
  void use(const runtime::Plan& plan) override { follow_config(*plan.config); }

 private:
  // What the server's thread needs of the pipeline, which can be reloaded.
  struct Reloadable {
    engine::parse::TrustedProxies trusted;
    LogArrays arrays;
  };

  void follow_config(const runtime::Config& config);
  std::expected<Accepted, net::HttpResponse> accept(net::HttpRequest request);
  void prepare(bool is_last) override;
  void process(const Segment& segment, SegmentReader& reader, const runtime::Chunk& base,
               runtime::PipelineInstance& instance) override;
  net::HttpResponse response_to(const Receipt& receipt, Spool::Outcome outcome);
  void finish_response(net::HttpResponse& response, const Cors& cors, bool is_upload);

  CollectSettings settings_;
  std::atomic<std::shared_ptr<const Reloadable>> reloadable_;
  std::optional<RateLimit> rate_limit_;
  std::atomic<bool> has_limited_ = false;
  bool has_told_of_limit_ = false;
  DeviceStore devices_;
  UploadReader reader_;
};

}  // namespace logsmelt::sources
