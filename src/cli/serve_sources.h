#pragma once

#include "cli/served_run.h"
#include "server/dashboard.h"

// From the flags of `serve` to the sources that it runs.
namespace logsmelt::cli {

std::vector<Option> with_receiver_options(std::vector<Option> own);

bool asks_to_collect(const Arguments& arguments);
// Over HTTP or syslog.
bool asks_to_receive(const Arguments& arguments);
// Throws for a flag that would have no effect.
void check_source_flags(const Arguments& arguments);

// The arguments that apply to one source, and what they make of it. Nothing is changed on disk yet.
struct SourcePlan {
  Arguments arguments;
  ServedRun::Parts parts;
};

SourcePlan plan_collector(Arguments arguments);
SourcePlan plan_receiver(Arguments arguments, const server::Access& dashboard);

}  // namespace logsmelt::cli
