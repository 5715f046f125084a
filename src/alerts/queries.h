// The SQL of each condition.
#pragma once

#include <span>

#include "alerts/alert.h"
#include "alerts/state/state.h"
#include "core/schema.h"

namespace logsmelt::alerts {

constexpr size_t kMostGroups = 1000;
constexpr size_t kMostAnnounced = 5000;

struct QueryScope {
  std::span<const Schema> tables;  // of the lake
  std::string requests;            // the pipeline's first table
  Zone zone;
  Millis end = 0;  // of the window, before the alert's delay
};

// The table that a ready-made condition reads.
std::string table_of(const Alert& alert, const QueryScope& scope);

// The SELECT for an alert that does not read the ledger. Throws if the lake lacks a table or a column.
//   5xx, p95, traffic_gone, source_quiet:  key, requests, value, detail; a row for each group
//   new_crawler, new_crash:                key, first seen, English, Chinese; the latest first
//   sql:                                   the user's own
std::string alert_sql(const Alert& alert, const AlertState& state, const QueryScope& scope);

}  // namespace logsmelt::alerts
