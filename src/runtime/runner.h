#pragma once

#include <memory>

#include "engine/engine.h"
#include "runtime/config_loader.h"
#include "runtime/output.h"
#include "runtime/source.h"

namespace logsmelt::detect {
class LiveDetector;
}

namespace logsmelt::runtime {

// Moves records from a source, through the engine, to outputs. Every command that reads logs uses it.
class Runner {
 public:
  struct Options {
    std::span<const OutputKind> outputs{};  // the run uses those that the config asks for
    Output* output = nullptr;               // in place of those, for a command that has its own
    engine::EngineOptions engine{};         // the budget sets its memory
    ConfigLoader* loader = nullptr;         // a run that follows reloads through it
  };

  // Throws if the source or an output cannot run with this config. It changes nothing on disk.
  Runner(Run& run, Source& source, std::shared_ptr<const Config> config, Options options);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  // Runs until the source ends, and fills Run::report. A failure is reported there and to the reporter. Only
  // a usage error that comes before any record is thrown.
  void run();

 private:
  [[nodiscard]] Plan plan_for(std::shared_ptr<const Config> config) const;
  [[nodiscard]] bool detects_live(const Config& config) const;
  [[nodiscard]] Budget budget_for(const Plan& plan) const;
  std::unique_ptr<PipelineInstance> open(const Plan& plan);
  void use(Plan plan);
  void reload();
  Source::State run_round();
  void sleep_until(std::chrono::steady_clock::time_point time) const;

  Run& run_;
  Source& source_;
  Options options_;
  std::vector<std::unique_ptr<Observer>> observers_;
  Plan plan_;
  bool is_reload_asked_ = false;
  std::unique_ptr<detect::LiveDetector> detector_;  // it keeps its bans across reloads
  std::unique_ptr<PipelineInstance> instance_;
};

// For a config whose rows would go nowhere.
Error no_sink_error(const Config& config);

}  // namespace logsmelt::runtime
