#include "sources/bucket/source.h"

#include <algorithm>

#include "runtime/lake_settings.h"
#include "runtime/settings/budget.h"
#include "sources/bucket/location.h"
#include "sources/file/path_labels.h"
#include "sources/file/source.h"

namespace logsmelt::sources {
namespace {

size_t download_memory(const runtime::Run& run, const runtime::Config& config) {
  // A follower also merges and detects. The workers' share is about four times an output's.
  const size_t output = runtime::Budget::of(config.run, run.follows() ? 3 : 1).output_memory();
  return std::clamp(2 * output, size_t{8} << 20, size_t{64} << 20);
}

bool has_own_interval(const runtime::Config& config) {
  const config::Setting* run = config.settings.find("run");
  return run != nullptr && run->find("interval") != nullptr;
}

class BucketSource final : public runtime::Source {
 public:
  // `files` reads the run's other inputs. It may be null.
  BucketSource(runtime::Run& run, std::unique_ptr<runtime::Source> files)
      : run_(run), files_(std::move(files)), grace_(run.options.signals, kBacklogGrace), followed_(run) {}

  [[nodiscard]] Traits traits() const override { return {.is_stream = run_.follows(), .needs_memory = true}; }

  void validate(const runtime::Plan& plan) const override {
    check_path_labels(plan.config->settings);
    if (files_) files_->validate(plan);
    const auto settings = store::StorageSettings::compile(plan.config->settings.find("storage"));
    if (locations_.empty()) {
      settings_ = settings;
      for (const std::string& input : run_.options.inputs) {
        if (is_object_url(input)) locations_.emplace_back(run_, grace_, input, settings);
      }
    }
    if (settings != settings_) {
      throw usage_error("[storage] cannot change while following").hint("restart to apply it");
    }
  }

  // A follower would wait for ever for wrong keys or a wrong bucket to become right, so they stop it here.
  [[nodiscard]] bool has_input() const override {
    bool has_any = run_.follows() || (files_ && files_->has_input());
    for (Location& location : locations_) {
      const ObjectListing::Result& listed = location.list();
      has_any |= !listed.objects.empty();
      if (run_.follows() && listed.error && listed.listed == 0 && !listed.is_missing &&
          !listed.had_no_answer) {
        throw Error(*listed.error);
      }
    }
    return has_any;
  }

  // Other settings may read an object that was passed over.
  void use(const runtime::Plan& plan) override {
    if (files_) files_->use(plan);
    next_full_scan_ = Deadline(std::chrono::seconds(0));
  }

  State read(runtime::PipelineInstance& instance) override {
    // One more round begins after the signal, as for files.
    const bool is_last = !run_.follows() || run_.should_stop();
    const bool has_new_settings =
        !run_.follows() && run_.lake != nullptr && !runtime::has_parsed_like(*run_.lake, instance.pipeline());
    const bool files_have_more = files_ && files_->read(instance) == State::more;
    read_objects(instance, is_last);
    if (has_new_settings) note_new_settings(run_, instance);
    if (is_last) return State::ended;
    return files_have_more || std::ranges::any_of(locations_, &Location::has_backlog) ? State::more
                                                                                      : State::idle;
  }

  void finish() override {
    if (files_) files_->finish();
    followed_.finish();
  }

 private:
  void read_objects(runtime::PipelineInstance& instance, bool is_last) {
    if (next_full_scan_.has_passed()) {
      std::ranges::for_each(locations_, &Location::forget_results);
      next_full_scan_ = Deadline(std::chrono::minutes(30));
    }
    const bool polls_now = is_last || has_own_interval(instance.config()) || std::exchange(is_first_, false);
    const Location* current = nullptr;
    const auto lock = run_.options.redo && !run_.options.dry_run ? run_.lake->lock_maintenance() : nullptr;
    std::optional<Ingester> ingester;
    if (run_.lake != nullptr) ingester.emplace(instance, *run_.lake, ingester_options(current));
    const Location::Round round{.instance = instance,
                                .ingester = ingester ? &*ingester : nullptr,
                                .memory = download_memory(run_, instance.config()),
                                .report = std::bind_front(&BucketSource::add_to_report, this)};
    for (Location& location : locations_) {
      current = &location;
      if (!location.has_backlog()) {
        if (!polls_now && !location.is_due()) continue;
        location.poll(round);
      }
      // A follower returns to the runner in between, which reloads and shows that it is alive.
      for (bool goes_on = true; goes_on && location.has_backlog() && !grace_.is_over(); goes_on = is_last) {
        location.read_some(round);
      }
      if (run_.follows()) report_lag(instance, location);
    }
  }

  Ingester::Options ingester_options(const Location* const& current) const {
    return {.admission = {.keep_going = run_.options.keep_going || run_.follows()},
            .filter = {.include = run_.options.include, .exclude = run_.options.exclude},
            .redo = run_.options.redo,
            .as_new = run_.options.as_new,
            .should_yield = [&current] { return current->should_yield(); },
            .describe = [&current](runtime::Checkpoint& checkpoint) { current->describe(checkpoint); }};
  }

  // The last objects may have had nothing to commit.
  static void report_lag(runtime::PipelineInstance& instance, const Location& location) {
    runtime::Checkpoint checkpoint;
    location.describe(checkpoint);
    ensure(instance.commit(std::move(checkpoint)).has_value());
  }

  void add_to_report(runtime::InputReport input) {
    if (run_.follows()) {
      followed_.add(std::move(input));
      return;
    }
    run_.reporter.finished(input);
    run_.report.add(std::move(input));
  }

  runtime::Run& run_;
  std::unique_ptr<runtime::Source> files_;
  // The first validate() opens the locations, because the settings are not known before.
  mutable runtime::GracePeriod grace_;
  mutable store::StorageSettings settings_;
  mutable std::deque<Location> locations_;
  FollowedReports followed_;
  Deadline next_full_scan_{std::chrono::seconds(0)};
  bool is_first_ = true;
};

}  // namespace

std::unique_ptr<runtime::Source> open_files_and_buckets(runtime::Run& run) {
  const std::vector<std::string>& inputs = run.options.inputs;
  if (std::ranges::none_of(inputs, is_object_url)) return open_files(run);
  return std::make_unique<BucketSource>(
      run, std::ranges::all_of(inputs, is_object_url) ? nullptr : open_files(run));
}

}  // namespace logsmelt::sources
