#include "query/session.h"

#include <fmt/format.h>

#include <ranges>

#include "core/text.h"
#include "engine/steps/pages/paths.h"
#include "query/apps/error_cause.h"
#include "query/catalog_tables.h"
#include "query/embedded.h"
#include "query/local_time.h"
#include "query/sql_text.h"
#include "query/summaries/summaries.h"
#include "query/views.h"

namespace logsmelt::query {
namespace {

// Defines is_spider and is_person for the classic reports. A 301 response to a non-spider is neither.
std::string classic_macros(lake::LakeSettings settings, std::vector<std::string> keywords) {
  if (keywords.empty()) {
    for (const std::string_view keyword : split(settings[std::string(lake::kSpiderSetting)], '\n')) {
      keywords.emplace_back(keyword);
    }
  }
  std::string has_keyword = "false";
  for (const std::string& keyword : keywords) {
    has_keyword += fmt::format(" OR contains(agent, {})", sql_string(keyword));
  }
  return fmt::format(
      "CREATE OR REPLACE MACRO is_spider(agent, status) AS coalesce({}, false) OR coalesce(status NOT IN "
      "(200, 301), "
      "true);"
      "CREATE OR REPLACE MACRO is_person(agent, status) AS NOT is_spider(agent, status) AND status = 200;",
      has_keyword);
}

// The SQL that restricts file access. After it runs, only DuckDb::limit() can change a setting: a
// user's query is one SELECT.
std::string sandbox_sql(const lake::Snapshot& snapshot) {
  std::vector<Path> folders;
  folders.reserve(snapshot.schemas.size() + 1);
  for (const Schema& schema : snapshot.schemas) folders.push_back(snapshot.root / schema.table);
  folders.push_back(lake::summary_folder(snapshot.root));
  std::vector<std::string> allowed;
  for (const Path& folder : folders) {
    allowed.insert(allowed.end(), {sql_string(folder.string()), sql_glob(folder)});
  }
  return fmt::format(
      "SET TimeZone = {}; SET allowed_directories = [{}]; SET enable_external_access = false;"
      "SET allowed_configs = ['threads', 'memory_limit']; SET lock_configuration = true;",
      sql_string(snapshot.settings.at(std::string(lake::kZoneSetting))), join(allowed, ", "));
}

std::string view(std::string_view name, std::string_view select) {
  return fmt::format("CREATE OR REPLACE VIEW {} AS {}", sql_identifier(name), select);
}

}  // namespace

std::vector<Schema> queryable_tables(const lake::Snapshot& snapshot) {
  std::vector<Schema> tables = snapshot.schemas;
  for (const Schema& schema : catalog_schemas()) {
    if (schema_of(snapshot, schema.table) == nullptr) tables.push_back(schema);
  }
  return tables;
}

Session::Session(const lake::Snapshot& snapshot, SessionOptions options)
    : snapshot_(std::make_unique<lake::Snapshot>(damage_check_.checked(snapshot))),
      options_(std::move(options)),
      sandbox_sql_(sandbox_sql(snapshot)),
      visits_({.memory = options_.memory, .threads = options_.threads}),
      database_(snapshot.root) {
  database_.limit(options_.memory, options_.threads);
  database_.execute(fmt::format(
      "SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;"
      "SET allocator_flush_threshold = '16MB'; SET allocator_bulk_deallocation_flush_threshold = '16MB';"
      "SET temp_directory = {}; SET enable_external_file_cache = false; {}",
      sql_string(spill_.path().string()), sandbox_sql_));
  site_.define_functions(database_);
  visits_.define_functions(database_);
  define_ip_parse(database_, options_.locator);
  database_.define_function("error_cause", 2, [](std::span<const std::string_view> in, std::string& out) {
    out = error_cause(in[0], in[1]);
  });
  define_local_time(database_, zone_of(snapshot));
  database_.execute(std::string(embedded::macros()));
  database_.execute(fmt::format(fmt::runtime(embedded::not_found()),
                                fmt::arg("secret", sql_string(engine::steps::kSecretPattern)),
                                fmt::arg("console", sql_string(engine::steps::kConsolePattern))));
  define_views();
}

bool Session::switch_snapshot(const lake::Snapshot& snapshot) {
  if (sandbox_sql(snapshot) != sandbox_sql_) return false;
  snapshot_ = std::make_unique<lake::Snapshot>(damage_check_.checked(snapshot));
  database_.limit(options_.memory, options_.threads);
  define_views();
  return true;
}

void Session::define(const std::string& name, std::string statement) {
  if (definitions_[name] == statement) return;
  database_.execute(statement);
  definitions_[name] = std::move(statement);
}

void Session::define_views() {
  database_.set_damage_messages(std::views::values(snapshot_->damaged) | std::ranges::to<std::vector>());
  for (const Schema& schema : snapshot_->schemas) {
    define(schema.table,
           view(schema.table, select_files(*snapshot_, schema, files_of(*snapshot_, schema.table))));
  }
  define("", classic_macros(snapshot_->settings, options_.spider_keywords));
}

void Session::describe_visits(const lake::Snapshot& snapshot, const lake::FileFilter& days) {
  // The days next to the range show which visits begin before it, and how the last ones end.
  const Day sample = Site::sample_days(snapshot, days).from.value_or(INT32_MAX);
  visits_.describe(database_, snapshot,
                   {.from = days.from.transform([&](Day day) { return std::min(day - 1, sample); }),
                    .to = days.to.transform([](Day day) { return day + 1; })});
  site_.learn_hosts(database_, snapshot, days);
}

void Session::define_catalog_tables(const Words& words) {
  for (const Schema& schema : catalog_schemas()) {
    if (words.contains(schema.table) && schema_of(*snapshot_, schema.table) == nullptr) {
      define(schema.table, view(schema.table, select_from_catalog(*snapshot_, schema)));
    }
  }
}

// Tables that are not stored in files are created only when a query mentions them.
void Session::prepare_for(std::string_view sql) {
  const Words words = words_of(sql);
  const auto is_wanted = [&](std::string_view table) {
    return words.contains(table) && schema_of(*snapshot_, table) == nullptr;
  };
  const bool is_report = sql == report_sql_;  // which has prepared for its own days
  define_catalog_tables(words);
  const Schema* hits = schema_of(*snapshot_, lake::kScoredTable);
  if (hits != nullptr && !is_report && words.contains("bot_category")) {
    const std::string rows = select_files(*snapshot_, *hits, files_of(*snapshot_, hits->table));
    define(hits->table, view(hits->table, agents_.with_categories(database_, *snapshot_, {}, rows)));
  }
  if (is_wanted("user_agents")) {
    agents_.fill(database_, *snapshot_, {});
    define("user_agents", view("user_agents", fmt::format("FROM {}", AgentTable::kName)));
  }
  if (hits != nullptr && !is_report && words.contains("route_of")) {
    site_.learn_routes(database_, *snapshot_, {});
  }
  if (is_wanted("visits") && hits != nullptr && !words.contains("selected_visits") &&
      names_table(sql, "visits")) {
    describe_visits(*snapshot_, {});
    define("visits", view("visits", "SELECT COLUMNS('^[^_]') FROM _visits"));
  }
}

void Session::stream(std::string_view sql, ArrowArrayStream* batches) {
  prepare_for(sql);
  database_.stream(std::string(sql), batches);
  use_plain_errors(batches);
}

// `visits` is also a likely name for a column, and the view is costly to make. So DuckDB's parser is asked.
bool Session::names_table(std::string_view sql, std::string_view table) {
  const std::string tree =
      database_.texts(fmt::format("SELECT json_serialize_sql({})::VARCHAR", sql_string(sql))).front();
  return lower_case(tree).contains(fmt::format(R"("table_name":"{}")", table));
}

void Session::summarise(Day day) {
  query::summarise(*snapshot_, visits_, day, {.memory = options_.memory, .threads = options_.threads});
}

}  // namespace logsmelt::query
