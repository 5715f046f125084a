#include "runtime/runner.h"

#include <algorithm>
#include <thread>

#include "config/section.h"
#include "detect/live/live_detector.h"
#include "engine/mask/masker.h"
#include "runtime/lake_settings.h"
#include "runtime/pipeline_instance.h"
#include "runtime/status/stream_status.h"

namespace logsmelt::runtime {
namespace {

std::string masked_for_status(const Config& config, std::string_view text) {
  return engine::mask::Masker(config.pipeline.mask).masked(text, Content::general);
}

// Only a run that follows its source into a lake has a status.
std::optional<StreamStatusWriter> open_status(const Run& run, const Config& config) {
  if (!run.follows() || run.lake == nullptr || !config.run.lake) return std::nullopt;
  std::vector<std::string> inputs;
  inputs.reserve(run.options.inputs.size());
  for (const std::string& input : run.options.inputs) {
    inputs.push_back(input == "-" ? "standard input" : masked_for_status(config, input));
  }
  return StreamStatusWriter(run.lake->root(), std::move(inputs), worker_name(), config.run.interval);
}

// Config::compile() then leaves detection out, because a truncated address stands for many people.
bool truncation_stops_detection(const Config& config) {
  const config::Setting* detect = config.settings.find("detect");
  if (detect == nullptr || config.pipeline.forked || !config.pipeline.mask.truncation.active()) return false;
  const config::Setting* enabled = detect->find("enabled");
  return enabled == nullptr || enabled->boolean();
}

Zone zone_of_days(const Run& run, const Config& config) {
  if (run.lake != nullptr) return run.lake->zone();
  return config.run.zone ? *config.run.zone : Zone::of_machine();
}

std::vector<std::unique_ptr<Observer>> observers_for(Run& run, const Runner::Options& options) {
  std::vector<std::unique_ptr<Observer>> observers;
  const std::optional<Path> file = options.loader != nullptr ? options.loader->file() : std::nullopt;
  for (const OutputKind& kind : options.outputs) {
    if (kind.observe == nullptr || !file) continue;
    if (auto observer = kind.observe(run, *file)) observers.push_back(std::move(observer));
  }
  return observers;
}

// By the outputs, detection and metrics. Nothing stands for all.
std::optional<std::vector<std::string>> columns_read(const Config& config, std::span<Output* const> outputs) {
  if (outputs.empty()) return std::nullopt;
  std::vector<std::string> names{"host", "bot_category"};
  for (const Output* output : outputs) {
    const auto own = output->request_columns();
    if (!own) return std::nullopt;
    names.append_range(*own);
  }
  if (config.detection) names.append_range(config.detection->columns.names());
  for (const Field& field : config.pipeline.requests().fields) {
    if (!holds_text(field.type)) names.push_back(field.name);
  }
  return names;
}

}  // namespace

Runner::Runner(Run& run, Source& source, std::shared_ptr<const Config> config, Options options)
    : run_(run),
      source_(source),
      options_(std::move(options)),
      observers_(observers_for(run, options_)),
      plan_(plan_for(std::move(config))) {
  Monitor::start(run_, *plan_.config);
}

Runner::~Runner() = default;

Plan Runner::plan_for(std::shared_ptr<const Config> config) const {
  Plan plan{.config = std::move(config)};
  const RunOptions& asked = run_.options;
  if (!asked.dry_run && asked.sinks != RunOptions::Sinks::none) {
    for (const OutputKind& kind : options_.outputs) {
      if (kind.sinks != nullptr) plan.sinks.append_range(kind.sinks(*plan.config, run_, source_));
    }
  }
  if (asked.redo && !plan.config->run.lake) {
    throw usage_error("--redo replaces rows in a lake, and this run has none");
  }
  source_.validate(plan);
  for (const auto& observer : observers_) observer->validate(*plan.config);
  const bool needs_sink = !plan.config->run.lake || asked.sinks == RunOptions::Sinks::required;
  if (needs_sink && plan.sinks.empty() && !asked.dry_run && options_.output == nullptr) {
    throw no_sink_error(*plan.config);
  }
  if (asked.redo && !plan.sinks.empty()) {
    run_.reporter.note("--redo sends nothing to the sinks");
    plan.sinks.clear();
  }
  if (options_.output == nullptr && truncation_stops_detection(*plan.config)) {
    run_.reporter.note(
        "crawler detection is off, because addresses are truncated; --no-detect hides this note");
  }
  return plan;
}

// Any other run leaves detection to the lake output, which does it at the end.
bool Runner::detects_live(const Config& config) const {
  return config.detection && (run_.follows() || (source_.traits().is_stream && run_.lake == nullptr));
}

Budget Runner::budget_for(const Plan& plan) const {
  RunSettings settings = plan.config->run;
  for (const auto& observer : observers_) {
    const uint64_t memory = Budget::of(settings).memory;
    settings.memory = memory - std::min(memory, observer->memory(*plan.config));
  }
  const bool merges_meanwhile = run_.follows() && settings.merge && settings.lake;
  const bool has_buffers = source_.traits().needs_memory || !plan.sinks.empty();
  return Budget::of(settings,
                    size_t{merges_meanwhile} + size_t{detects_live(*plan.config)} + size_t{has_buffers});
}

std::unique_ptr<PipelineInstance> Runner::open(const Plan& plan) {
  const Config& config = *plan.config;
  const Budget budget = budget_for(plan);
  PipelineInstance::Parts parts{.outputs = {},
                                .workers = {.size = budget.workers, .engine = options_.engine, .outputs = {}},
                                .monitor = nullptr,
                                .is_stream = source_.traits().is_stream};
  parts.observers = observers_;
  parts.workers.engine.memory = budget.engine_memory();
  if (config.pipeline.error_table) parts.workers.engine.zone = zone_of_days(run_, config);
  if (options_.output != nullptr) {
    parts.workers.outputs.push_back(options_.output);
  } else {
    parts.monitor = std::make_unique<Monitor>(run_, config);
    if (run_.metrics.is_served()) parts.workers.counter.emplace(config, run_.request_metrics);
  }
  std::vector<std::string> added = plan.sinks;
  std::erase_if(added, [&](const std::string& sink) { return std::ranges::contains(plan_.sinks, sink); });
  const OutputContext context{
      .run = run_, .config = config, .budget = budget, .source = source_, .added_sinks = added};
  for (const OutputKind& kind : options_.outputs) {
    if (kind.open == nullptr) continue;
    if (kind.sinks != nullptr && (plan.sinks.empty() || kind.sinks(config, run_, source_).empty())) continue;
    if (auto output = kind.open(context)) {
      parts.workers.outputs.push_back(output.get());
      parts.outputs.push_back(std::move(output));
    }
  }
  if (options_.output == nullptr) parts.workers.engine.columns = columns_read(config, parts.workers.outputs);
  if (detects_live(config)) {
    if (!detector_) {
      detector_ =
          std::make_unique<detect::LiveDetector>(config.run.lake ? run_.lake : nullptr, config.run.zone,
                                                 std::bind_front(&Reporter::warn, &run_.reporter));
    }
    parts.workers.detector = detector_.get();
  }
  return std::make_unique<PipelineInstance>(run_, plan.config, std::move(parts));
}

void Runner::use(Plan plan) {
  plan_ = std::move(plan);
  run_.request_metrics.use(*plan_.config);
  if (!detector_) return;
  const Config& config = *plan_.config;
  const Budget budget = budget_for(plan_);
  detector_->use({.policy = config.detection,
                  .marks_rows = config.pipeline.requests().find("known_crawler").has_value(),
                  .limits = budget.writer_limits(),
                  .interval = config.run.interval,
                  .merge = config.run.merge,
                  .redis = config.run.redis});
}

// The new instance is complete before the old one is dropped, so a bad config leaves the run as it was.
void Runner::reload() {
  ConfigLoader& loader = *options_.loader;
  is_reload_asked_ |= run_.options.signals->take_reload();
  if (!(is_reload_asked_ || loader.has_changed()) || !loader.wait_until_saved()) return;
  is_reload_asked_ = false;
  try {
    auto config = loader.load(true);
    if (config->pipeline.labels != plan_.config->pipeline.labels) {
      throw usage_error("labels cannot change while following")
          .hint("with other labels every input is another log, and would be stored again");
    }
    if (config->run.lake != plan_.config->run.lake) {
      throw usage_error("run.lake cannot change while following").hint("restart to apply it");
    }
    Plan plan = plan_for(std::move(config));
    if (run_.lake != nullptr) check_lake(*run_.lake, *plan.config);
    instance_ = open(plan);
    source_.use(plan);
    use(std::move(plan));
    for (const auto& observer : observers_) observer->use(plan_.config);
    run_.reporter.note("reloaded the pipeline");
  } catch (const Error& error) {
    run_.reporter.failed(error);
    run_.reporter.warn("the pipeline was not reloaded: the old rules stay");
  }
}

Source::State Runner::run_round() {
  if (options_.loader != nullptr && run_.follows() && !run_.should_stop()) reload();
  if (!instance_) {
    instance_ = open(plan_);
    use(plan_);
  }
  return source_.read(*instance_);
}

void Runner::sleep_until(std::chrono::steady_clock::time_point time) const {
  if (run_.follows()) {
    run_.options.signals->sleep_until(time);
  } else {
    std::this_thread::sleep_until(time);
  }
}

void Runner::run() {
  using std::chrono::steady_clock;
  source_.use(plan_);
  for (const auto& observer : observers_) observer->use(plan_.config);
  std::optional<StreamStatusWriter> status = open_status(run_, *plan_.config);
  const auto end_round = [&](std::string_view error) {
    if (!status) return;
    status->end_round(static_cast<int64_t>(run_.report.ledger.read()), plan_.config->run.interval,
                      error.empty() ? "" : masked_for_status(*plan_.config, error));
  };
  for (auto state = Source::State::more; state != Source::State::ended;) {
    const auto began = steady_clock::now();
    const Millis began_at = now();
    try {
      state = run_round();
      end_round("");
      for (const auto& observer : observers_) observer->end_round(began_at, state);
      // A line that just missed this round must also be stored within the interval.
      const std::chrono::milliseconds interval(plan_.config->run.interval);
      if (state == Source::State::idle) sleep_until(began + (interval * 3 / 4));
    } catch (const Error& error) {
      instance_ = nullptr;
      end_round(error.what());
      for (const auto& observer : observers_) observer->end_round(began_at, std::nullopt);
      Monitor::add_failed_round(run_);
      if (source_.recover(error)) {
        sleep_until(steady_clock::now() + std::chrono::seconds(1));
        continue;
      }
      if (status) status->end_stream();
      if (error.kind() == Error::Kind::usage && run_.report.ledger.read() == 0) throw;
      run_.reporter.failed(error);
      run_.report.was_stopped = true;
      break;
    }
  }
  if (status) status->end_stream();
  if (instance_) instance_->finish();
  instance_ = nullptr;
  source_.finish();
  detector_ = nullptr;
  for (const auto& observer : observers_) observer->finish();
}

Error no_sink_error(const Config& config) {
  const bool has_sink = !config::as_list(config.settings.find("sink")).empty();
  return usage_error(has_sink ? "the sinks have no brokers" : "this pipeline has no sink")
      .hint("give --sink kafka://BROKERS/TOPIC, or set kafka.brokers and [[sink]] in a pipeline file");
}

}  // namespace logsmelt::runtime
