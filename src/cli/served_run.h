#pragma once

#include <future>

#include "cli/command.h"
#include "cli/console.h"
#include "runtime/runner.h"
#include "sources/http/spooled_source.h"

namespace logsmelt::cli {

// A source that `serve` runs, with its own pipeline and its own thread.
class ServedRun {
 public:
  struct Parts {
    std::string name;          // in the lake's list of streams
    std::string records;       // what the ledger calls them
    std::string announcement;  // with URL in place of its address
    std::function<config::Setting()> read_settings;
    std::function<std::unique_ptr<sources::SpooledSource>(runtime::Run&, const runtime::Config&)> open;
    sources::SpoolSettings limits;
    std::optional<net::Endpoint> own_address;  // if it is not served at the dashboard's
    bool takes_http = true;
  };

  ServedRun(const Arguments& arguments, Parts parts, Console& console, net::Metrics& metrics);
  ServedRun(const ServedRun&) = delete;
  ServedRun& operator=(const ServedRun&) = delete;
  ~ServedRun() { signals_.ask_to_stop(); }

  [[nodiscard]] const Parts& parts() const { return parts_; }
  [[nodiscard]] sources::SpooledSource& source() const { return *source_; }
  [[nodiscard]] uint64_t memory() const { return memory_; }

  // If the run ends by itself, it asks the process to stop.
  void start();
  [[nodiscard]] runtime::Signals& signals() { return signals_; }
  // Waits for the run's end, and prints its ledger. Returns the exit code.
  int conclude();

 private:
  Parts parts_;
  Console& console_;
  runtime::Signals signals_;  // a request wakes only one sleeper, so each run has its own
  std::optional<lake::Lake> lake_;
  runtime::Run run_;
  runtime::ConfigLoader loader_;
  uint64_t memory_ = 0;
  std::unique_ptr<sources::SpooledSource> source_;
  std::unique_ptr<runtime::Runner> runner_;
  std::future<void> ended_;
};

}  // namespace logsmelt::cli
