#include "cli/served_run.h"

#include <algorithm>

#include "cli/lake_options.h"
#include "cli/ledger_output.h"
#include "cli/run_options.h"

namespace logsmelt::cli {

ServedRun::ServedRun(const Arguments& arguments, Parts parts, Console& console, net::Metrics& metrics)
    : parts_(std::move(parts)),
      console_(console),
      run_{.options = run_options_from(arguments), .reporter = console, .metrics = metrics},
      loader_(parts_.read_settings, arguments.find("--config"), components(), console) {
  run_.options.inputs = {parts_.name};
  run_.options.signals = &signals_;
  std::shared_ptr<const runtime::Config> config = loader_.load(false);
  std::ranges::for_each(config->pipeline.grammar.notes, print_note);
  memory_ = runtime::Budget::of(config->run).memory;
  run_.lake = &lake_.emplace(lake_to_write(arguments, *config));
  source_ = parts_.open(run_, *config);
  runner_ = std::make_unique<runtime::Runner>(
      run_, *source_, std::move(config),
      runtime::Runner::Options{.outputs = components().outputs, .loader = &loader_});
}

void ServedRun::start() {
  ended_ = std::async(std::launch::async, [this] {
    try {
      runner_->run();
    } catch (...) {
      runtime::Signals::of_process().ask_to_stop();
      throw;
    }
  });
}

int ServedRun::conclude() {
  ended_.get();
  const int code = console_.conclude_following(run_.report);
  File::standard_output().write(
      ledger_as_text(run_.report, {.read = parts_.records, .kept = "in " + run_.lake->root().string()}));
  return code;
}

}  // namespace logsmelt::cli
