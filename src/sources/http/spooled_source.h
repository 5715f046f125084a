#pragma once

#include "runtime/source.h"
#include "runtime/worker_pool.h"
#include "sources/http/spool.h"

namespace logsmelt::sources {

// The spool's folder: the one that is given, or else LAKE.spool.
Path spool_beside(const Path& lake_root, const std::optional<Path>& given);

// A source that `serve` runs. Other threads write what arrives to the spool, and the runner reads the spool.
// The server must have stopped before the run is asked to stop.
class SpooledSource : public runtime::Source {
 public:
  // These are for the server's thread.
  [[nodiscard]] virtual bool serves(std::string_view path) const = 0;
  // An HttpAdmission, an HttpHandler and an HttpRefusalHook, for the paths that it serves.
  virtual std::expected<size_t, net::HttpResponse> admit(const net::HttpRequest& head) = 0;
  virtual void handle(net::HttpRequest request, net::Respond respond) = 0;
  virtual void on_refusal(const net::HttpRequest& head, net::HttpResponse& response) = 0;
  // The response to the health check, if an upload would be refused now.
  [[nodiscard]] std::optional<net::HttpResponse> problem() const;

  [[nodiscard]] const Path& spool_folder() const { return folder_; }

  [[nodiscard]] Traits traits() const override { return {.is_stream = true, .needs_memory = true}; }
  State read(runtime::PipelineInstance& instance) override;
  bool recover(const Error& error) override;

 protected:
  // The run must have its lake. `backlog` is the metric for the size of the spool.
  SpooledSource(runtime::Run& run, std::string name, const net::Metric& backlog, Path folder,
                const SpoolSettings& settings);

  static net::HttpResponse busy_with(Spool::Outcome problem);
  [[nodiscard]] runtime::Run& run() const { return run_; }
  [[nodiscard]] Spool& spool() { return spool_; }

 private:
  // Called before each round.
  virtual void prepare(bool is_last) = 0;
  // Puts a segment's records through the pipeline. `base` has what all their chunks have in common.
  virtual void process(const Segment& segment, SegmentReader& reader, const runtime::Chunk& base,
                       runtime::PipelineInstance& instance) = 0;

  void store(const Segment& segment, runtime::PipelineInstance& instance);
  void report_spool();

  runtime::Run& run_;
  std::string name_;
  const net::Metric& backlog_;
  bool is_failing_ = false;
  Path folder_;
  Spool spool_;
};

}  // namespace logsmelt::sources
