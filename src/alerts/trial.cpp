#include "alerts/trial.h"

#include <fmt/format.h>

#include <algorithm>

#include "alerts/queries.h"
#include "alerts/query_runner.h"
#include "core/text.h"
#include "detect/scoring/verdict.h"
#include "lake/lake.h"
#include "query/spill_folder.h"
#include "query/sql_text.h"

namespace logsmelt::alerts {
namespace {

// It has every table and column that this pipeline may ever store.
lake::Lake create_empty_lake(const Path& root, const runtime::Config& config) {
  std::vector<Schema> tables = config.pipeline.tables;
  if (!tables.front().find("sender")) tables.front().fields.push_back({.name = "sender"});
  if (config.detection) tables.insert(tables.end(), {detect::verdict_schema(), detect::shadow_schema()});
  for (Schema& table : tables) {
    for (Field& field : table.fields) field.on_demand = false;
  }
  return lake::Lake::open_or_create(root, config.run.zone, tables);
}

void try_alert(const Alert& alert, const QueryScope& scope, QueryRunner& queries) {
  const std::string sql = alert_sql(alert, {.new_since = scope.end}, scope);
  if (alert.condition == Alert::Condition::sql) queries.test(sql, alert.timeout);
  queries.select(sql, 1, alert.timeout);
  if (alert.condition != Alert::Condition::sql) return;
  for (const std::string& column : alert.by) {
    queries.test(fmt::format("SELECT {} FROM (\n{}\n) LIMIT 0", query::sql_identifier(column), sql),
                 alert.timeout);
  }
}

// Only a run makes these tables.
bool lacks_later_table(const Error& error, const Alert& alert, const runtime::Config& config) {
  const std::string_view message = error.what();
  if (alert.condition == Alert::Condition::new_crawler) {
    return config.detection && message.starts_with("the lake has no table");
  }
  return message.contains("Table with name batches ") || message.contains("Table with name links ");
}

}  // namespace

std::vector<std::string> try_alerts(const std::vector<Alert>& alerts, const runtime::Config& config,
                                    const std::optional<Path>& lake) {
  if (!alerts.empty() && !config.run.lake) return {"alerts are off, because run.lake is false"};
  if (std::ranges::all_of(alerts, &Alert::reads_ledger)) return {};
  std::optional<query::SpillFolder> scratch;
  lake::Lake tried =
      lake ? lake::Lake::open(*lake) : create_empty_lake(scratch.emplace().path() / "lake", config);
  const std::vector<Schema> tables = tried.catalog().schemas();
  const QueryScope scope{
      .tables = tables, .requests = config.pipeline.tables.front().table, .zone = tried.zone(), .end = now()};
  QueryRunner queries(tried.root(), query_memory(config.run));
  std::vector<std::string> notes;
  for (const Alert& alert : alerts) {
    try {
      if (!alert.reads_ledger()) try_alert(alert, scope, queries);
    } catch (const Error& error) {
      if (lacks_later_table(error, alert, config)) {
        notes.push_back(fmt::format(
            "the alert `{}` reads a table that no run has made yet, so it was not tried", alert.name));
        continue;
      }
      const bool may_be_elsewhere =
          !lake && error.hint().empty() && !std::string_view(error.what()).starts_with("Parser");
      throw usage_error(fmt::format("the alert `{}` cannot be checked: {}", alert.name, error.what()))
          .at(alert.place)
          .hint(may_be_elsewhere ? "if it reads what another pipeline stores, give `check` the --lake"
                                 : error.hint());
    }
  }
  return notes;
}

}  // namespace logsmelt::alerts
