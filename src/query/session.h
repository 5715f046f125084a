#pragma once

#include <map>
#include <string>
#include <vector>

#include "lake/damage_check.h"
#include "lake/lake.h"
#include "query/agent_table.h"
#include "query/duckdb/database.h"
#include "query/ip_parse.h"
#include "query/reports/report.h"
#include "query/site/site.h"
#include "query/spill_folder.h"
#include "query/sql_text.h"
#include "query/visits/visit_tables.h"
#include "render/result.h"

namespace logsmelt::query {

struct SessionOptions {
  uint64_t memory;
  size_t threads;
  std::vector<std::string> spider_keywords{};     // if empty, the keywords of the lake's last ingest
  bool use_summaries = false;                     // whether the session may read and write summaries
  std::shared_ptr<const geo::Locator> locator{};  // for ip_parse(); if null, the built-in library
};

// Runs queries on a snapshot, which must outlive them. Each table is a view. Queries cannot read files
// outside the lake's tables.
class Session {
 public:
  Session(const lake::Snapshot& snapshot, SessionOptions options);

  // Switches to a later snapshot. Returns false and changes nothing if that needs a new session.
  [[nodiscard]] bool switch_snapshot(const lake::Snapshot& snapshot);

  // Returns the report as a SELECT for this session. Throws if an option is invalid or required data is
  // missing.
  std::string report_sql(const Report& report, const ReportRequest& request);
  // If rows match the request, but the report leaves them all out, says why. Otherwise the result is empty.
  std::string why_empty(const Report& report, ReportRequest request);
  // Runs one SELECT. Any other statement is an error.
  void select(std::string_view sql, render::ResultWriter& writer);
  // Like select(), but returns Arrow batches. Read them before the next query.
  void stream(std::string_view sql, ArrowArrayStream* batches);

  // Call it after report_sql() of a report that judges visits, in a session without summaries.
  [[nodiscard]] bool is_mostly_proxied() const { return visits_.is_mostly_proxied(); }

  [[nodiscard]] size_t damaged_files() const { return snapshot_->damaged.size(); }

  void summarise(Day day);

  // For a caller that defines functions and reads files of the snapshot itself.
  DuckDb& database() { return database_; }

 private:
  Report::Source source_for(const Report& report, const ReportRequest& request,
                            std::span<const TimeRange> ranges);
  std::string shaped(const Report& report, const ReportRequest& request);
  void describe_visits(const lake::Snapshot& snapshot, const lake::FileFilter& days);
  void define_catalog_tables(const Words& words);
  void define(const std::string& name, std::string statement);
  void define_views();
  bool names_table(std::string_view sql, std::string_view table);
  void prepare_for(std::string_view sql);

  lake::DamageCheck damage_check_;
  std::unique_ptr<const lake::Snapshot> snapshot_;  // the caller's, checked for damage
  SessionOptions options_;
  std::string sandbox_sql_;
  std::string report_sql_;  // the latest
  // The database calls these two, so they come before it.
  Site site_;
  VisitTables visits_;
  SpillFolder spill_;
  DuckDb database_;
  std::map<std::string, std::string> definitions_;
  AgentTable agents_;
};

// The snapshot's tables and the catalog tables.
std::vector<Schema> queryable_tables(const lake::Snapshot& snapshot);

}  // namespace logsmelt::query
