#include "sources/http/spooled_source.h"

#include <fmt/format.h>

#include <utility>

#include "core/deadline.h"
#include "core/text.h"
#include "runtime/pipeline_instance.h"
#include "runtime/stream_log.h"

namespace logsmelt::sources {

// Spooled bodies are not masked, and a lake is often shared.
Path spool_beside(const Path& lake_root, const std::optional<Path>& given) {
  const Path lake = real_path(lake_root);
  const Path spool = real_path(given.value_or(Path(lake).concat(".spool")));
  if (!is_within(spool, lake)) return spool;
  throw usage_error("the spool holds unmasked uploads, so it cannot be inside the lake")
      .hint("name another with --spool");
}

SpooledSource::SpooledSource(runtime::Run& run, std::string name, const net::Metric& backlog, Path folder,
                             const SpoolSettings& settings)
    : run_(run),
      name_(std::move(name)),
      backlog_(backlog),
      folder_(std::move(folder)),
      spool_(folder_, settings, name_) {
  run_.source_metrics.watch_backlog(
      [this] { return runtime::SourceMetrics::Backlog{{name_, spool_.backlog()}}; });
}

net::HttpResponse SpooledSource::busy_with(Spool::Outcome problem) {
  return net::HttpResponse::busy(problem == Spool::Outcome::backlog
                                     ? "too many uploads are waiting to be stored"
                                     : "the disk is full or failing");
}

std::optional<net::HttpResponse> SpooledSource::problem() const {
  return spool_.problem().transform(busy_with);
}

runtime::Source::State SpooledSource::read(runtime::PipelineInstance& instance) {
  const bool is_last = run_.should_stop();
  prepare(is_last);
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

bool SpooledSource::recover(const Error& error) {
  report_spool();
  if (run_.should_stop()) return false;
  if (!std::exchange(is_failing_, true)) {
    run_.reporter.failed(error);
    run_.reporter.warn("uploads wait in the spool until the lake can take them");
  }
  return true;
}

void SpooledSource::report_spool() {
  run_.metrics.set(backlog_, static_cast<double>(spool_.backlog()));
  if (const auto error = spool_.take_failure()) {
    run_.reporter.warn(
        fmt::format("uploads are refused, since the spool cannot be written: {}", error->what()));
  }
}

void SpooledSource::store(const Segment& segment, runtime::PipelineInstance& instance) {
  runtime::StreamLog log(*run_.lake, instance.pipeline().labels, name_ + " " + segment.run);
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

  process(segment, reader,
          {.records = {.texts = {}, .log_id = log.id()}, .pruned_before = log.pruned_before()}, instance);
  if (!instance.commit({.source = name_,
                        .changes = {.positions = {log.advance(std::to_string(segment.number))}},
                        .acknowledge = acknowledge})) {
    throw failure(fmt::format("another {} is storing a copy of this spool", name_));
  }
}

}  // namespace logsmelt::sources
