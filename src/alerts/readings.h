// Turns a query's result, or the ledger, into what each group of an alert looks like now.
#pragma once

#include "alerts/alert.h"
#include "alerts/query_runner.h"
#include "alerts/state/state.h"
#include "lake/log_registry.h"

namespace logsmelt::alerts {

struct Reading {
  Item item;
  bool holds = false;  // the condition
};

// A group that has no reading keeps its state. These functions note in `state` which groups have had data.
std::vector<Reading> read_groups(const Alert& alert, const std::vector<ResultRow>& rows, AlertState& state,
                                 Millis time);
std::vector<Reading> read_own_query(const Alert& alert, const std::vector<ResultRow>& rows, AlertState& state,
                                    Millis time);
// The source has been read up to `end`.
std::vector<Reading> read_ledger(const Alert& alert, const std::vector<lake::LogRegistry::Count>& counts,
                                 AlertState& state, Millis end, Millis time);

// Returns the crawlers or crashes that have not been announced, and marks them as announced.
std::vector<Item> take_newcomers(const std::vector<ResultRow>& rows, AlertState& state, Millis time);

// Adds the group if it is new. Returns null if the alert has as many as it may.
Group* track(AlertState& state, const std::string& key, Millis time);

}  // namespace logsmelt::alerts
