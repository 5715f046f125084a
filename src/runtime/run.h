#pragma once

#include <set>

#include "lake/lake.h"
#include "net/http/metrics.h"
#include "runtime/metrics/request_metrics.h"
#include "runtime/metrics/source_metrics.h"
#include "runtime/report.h"
#include "runtime/signals.h"

namespace logsmelt::runtime {

// What the user has asked for, apart from the pipeline.
struct RunOptions {
  enum class Sinks : uint8_t { if_configured, required, none };

  std::vector<std::string> inputs{};
  std::vector<std::string> include{};  // globs for the files in folders
  std::vector<std::string> exclude{};
  bool keep_going = false;     // an input in the wrong format is read anyway, as rejects
  bool waits_for_pipe = true;  // to fill the sample that the format is chosen from
  bool redo = false;           // an input's stored rows are replaced
  bool as_new = false;         // an input's lines are stored even if another log has them
  bool dry_run = false;        // nothing is stored or sent, and no position moves
  Sinks sinks = Sinks::if_configured;
  Signals* signals = nullptr;  // if set, the run follows its source until it is told to stop
};

// The state that the source, the outputs and the runner share. It lasts across reloads.
struct Run {
  RunOptions options;
  Reporter& reporter;
  // It holds the source's positions and, unless run.lake is false, the rows. It may be null.
  lake::Lake* lake = nullptr;
  net::Metrics own_metrics{};
  net::Metrics& metrics = own_metrics;  // the runs of one process can share them
  RequestMetrics request_metrics{};
  SourceMetrics source_metrics{};
  RunReport report{};
  std::set<std::string, std::less<>> said{};

  [[nodiscard]] bool follows() const { return options.signals != nullptr; }
  [[nodiscard]] bool should_stop() const { return follows() && options.signals->should_stop(); }
  // False if it has been given this text before. A run that follows meets the same problem in every round.
  // Only for the runner's thread.
  bool is_news(std::string_view message);
};

}  // namespace logsmelt::runtime
