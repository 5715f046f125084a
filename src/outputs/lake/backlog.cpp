#include "outputs/lake/backlog.h"

#include "detect/scoring/reason.h"
#include "detect/stored/catch_up.h"
#include "runtime/settings/budget.h"

namespace logsmelt::outputs {

uint64_t score_backlog(lake::Lake& lake, const runtime::Config& config, runtime::Reporter& reporter) {
  const runtime::Budget budget = runtime::Budget::of(config.run);
  lake::WriterLimits limits = budget.writer_limits();
  limits.memory *= 2;  // no engine runs meanwhile
  const auto verdicts = detect::catch_up(
      lake, *config.detection,
      {.limits = limits,
       .workers = budget.workers,
       .merge = config.run.merge,
       .spared_proxy = [&](Address address) { reporter.note(detect::proxy_note(address)); }});
  if (!verdicts) {
    throw failure("another run or a long query is in the way").hint("nothing is lost: try again");
  }
  return *verdicts;
}

}  // namespace logsmelt::outputs
