#include "alerts/observer.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <thread>
#include <utility>

#include "alerts/evaluator.h"
#include "alerts/progress.h"
#include "alerts/sender.h"
#include "config/section.h"
#include "core/deadline.h"
#include "runtime/observer.h"

namespace logsmelt::alerts {
namespace {

using namespace std::chrono_literals;

bool has_alerts(const runtime::Config& config) {
  return !config::as_list(config.settings.find("alert")).empty();
}

// A run that follows evaluates on one thread, and posts on one more for each webhook. Any other does that
// when it has stored everything.
class AlertObserver final : public runtime::Observer {
 public:
  AlertObserver(runtime::Run& run, const Path& file)
      : run_(run), file_(std::filesystem::absolute(file).lexically_normal()) {}

  void validate(const runtime::Config& config) const override {
    if (!has_alerts(config) || !config.run.lake) return;
    for (const Webhook& webhook : Webhook::compile(config.settings)) std::ignore = webhook.credentials();
  }

  [[nodiscard]] uint64_t memory(const runtime::Config& config) const override {
    if (!run_.follows() || !config.run.lake || !has_alerts(config)) return 0;
    const bool has_query =
        !std::ranges::all_of(AlertSettings::compile(config.settings).alerts, &Alert::reads_ledger);
    return has_query ? query_memory(config.run) : 0;
  }

  void use(std::shared_ptr<const runtime::Config> config) override {
    if (!config->run.lake && has_alerts(*config)) {
      run_.reporter.note("alerts are off, because this run has no lake");
    }
    if (!config->run.lake || run_.lake == nullptr) return;
    // With no alerts, only the state of earlier ones is left to clear.
    if (!config_ && !has_alerts(*config) && !StateStore::exists(run_.lake->root())) return;
    config_ = std::move(config);
    if (!store_) {
      store_ = std::make_unique<StateStore>(run_.lake->root(),
                                            std::bind_front(&runtime::Reporter::warn, &run_.reporter));
    }
    if (!run_.follows()) return;
    // The new thread waits for the old one, so that a reload does not.
    thread_.request_stop();
    thread_ = std::jthread(
        [this, version = config_, earlier = std::move(thread_)](const std::stop_token& stop) mutable {
          earlier = {};
          follow(*version, stop);
        });
  }

  void committed(const runtime::BatchMetrics& batch) override {
    progress_.committed(batch.ledger.read(), batch.lag, now());
  }

  void end_round(Millis began, std::optional<runtime::Source::State> state) override {
    progress_.end_round(began, state, now());
  }

  void finish() override {
    thread_ = {};
    // A run that found no input has not made a lake.
    if (!config_ || run_.should_stop() || !lake::Lake::exists(run_.lake->root())) return;
    try {
      evaluate_once(*config_);
    } catch (const std::exception& error) {
      warn(error);
    }
  }

 private:
  [[nodiscard]] AlertFile file_of(const runtime::Config& config) const {
    return {.path = file_.string(),
            .loaded_at = config.pipeline.compiled_at,
            .settings = AlertSettings::compile(config.settings)};
  }

  std::deque<Sender> senders_for(const AlertFile& file) {
    const Zone zone = lake::Lake::open(run_.lake->root()).zone();
    std::deque<Sender> senders;
    for (const Webhook& webhook : file.settings.webhooks) {
      senders.emplace_back(*store_, file.path, webhook, zone, run_.reporter);
    }
    return senders;
  }

  void warn(const std::exception& error) {
    if (std::exchange(last_failure_, error.what()) == error.what()) return;
    run_.reporter.warn(fmt::format("the alerts cannot be checked: {}", error.what()));
  }

  void evaluate_once(const runtime::Config& config) {
    const AlertFile file = file_of(config);
    {
      Evaluator evaluator(run_.lake->root(), *store_, file, config, run_.reporter, {});
      const Millis end = progress_.last_window_end(now());
      const Deadline deadline(1min);
      while (!evaluator.evaluate_due([&](const Alert& /*alert*/) { return end; }) && !deadline.has_passed()) {
        std::this_thread::sleep_for(50ms);
      }
    }
    if (file.settings.alerts.empty() && !has_messages(file)) return;
    std::deque<Sender> senders = senders_for(file);
    std::vector<std::jthread> threads;
    threads.reserve(senders.size());
    for (Sender& sender : senders) threads.emplace_back(&Sender::drain, &sender);
  }

  bool has_messages(const AlertFile& file) {
    return std::ranges::any_of(store_->load().outboxes, [&](const Outbox& outbox) {
      return outbox.file == file.path && !outbox.events.empty();
    });
  }

  void follow(const runtime::Config& config, const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      try {
        evaluate_until_stopped(config, stop);
        return;
      } catch (const QueryCancelled&) {
        return;
      } catch (const std::exception& error) {
        warn(error);
        sleep_until(Evaluator::Clock::now() + 10s, stop);
      }
    }
  }

  void evaluate_until_stopped(const runtime::Config& config, const std::stop_token& stop) {
    const AlertFile file = file_of(config);
    Evaluator evaluator(run_.lake->root(), *store_, file, config, run_.reporter,
                        [&] { return stop.stop_requested(); });
    const auto window_end = [&](const Alert& alert) {
      return progress_.window_end(alert, config.run.interval, now());
    };
    // They start after the first round, because a file that has no alerts may need none.
    std::deque<Sender> senders;
    std::vector<std::jthread> threads;
    while (!stop.stop_requested()) {
      const std::optional<bool> has_news = evaluator.evaluate_due(window_end);
      if (has_news && file.settings.alerts.empty() && !has_messages(file)) return;
      if (senders.empty()) {
        senders = senders_for(file);
        for (Sender& sender : senders) {
          threads.emplace_back([&sender](const std::stop_token& own) { sender.run(own); });
        }
      }
      if (has_news.value_or(false)) std::ranges::for_each(senders, &Sender::wake);
      sleep_until(has_news ? evaluator.due_at() : Evaluator::Clock::now() + 500ms, stop);
    }
    std::ranges::for_each(threads, &std::jthread::request_stop);
  }

  static void sleep_until(Evaluator::Clock::time_point time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
  }

  runtime::Run& run_;
  Path file_;
  Progress progress_;
  std::shared_ptr<const runtime::Config> config_;  // null while there is nothing to do
  std::unique_ptr<StateStore> store_;
  std::string last_failure_;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<runtime::Observer> observe(runtime::Run& run, const Path& pipeline_file) {
  if (run.options.dry_run || run.options.redo) return nullptr;
  return std::make_unique<AlertObserver>(run, pipeline_file);
}

void validate_alerts(const runtime::Config& config) {
  AlertSettings::compile(config.settings);
}

}  // namespace logsmelt::alerts
