#include "query/ddl.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/lake_options.h"
#include "cli/pipeline_options.h"
#include "cli/run_options.h"
#include "core/text.h"
#include "publish/records.h"

namespace logsmelt::cli {
namespace {

// Returns the lake's tables. If there is no lake, or it lacks a table of the named pipeline, returns the
// pipeline's tables.
lake::Snapshot tables_from(const Arguments& arguments, bool& is_lake) {
  const Path root = lake_from(arguments);
  const bool names_pipeline = arguments.has("--preset") || arguments.has("--config");
  is_lake = lake::Lake::exists(root) || (arguments.has("--lake") && !names_pipeline);
  lake::Snapshot stored = is_lake ? lake::Lake::open(root).snapshot() : lake::Snapshot();
  if (is_lake && !names_pipeline) return stored;

  runtime::Config config = compile(settings_from(arguments), engine::mask::MaskKey::ephemeral());
  if (is_lake) lake::Lake::open(root).check({}, {}, config.run.parquet);
  // A table that a lake may never get is declared only on request.
  std::vector<Schema> tables = config.pipeline.standing_tables();
  for (const Schema& schema : config.pipeline.tables) {
    if (std::ranges::contains(arguments.list("--table"), schema.table) &&
        !std::ranges::contains(tables, schema.table, &Schema::table)) {
      tables.push_back(schema);
    }
  }
  is_lake = std::ranges::all_of(tables, [&](const Schema& schema) {
    return std::ranges::contains(stored.schemas, schema.table, &Schema::table);
  });
  if (is_lake) return stored;
  print_note(
      fmt::format("these tables are not yet in {}, so their columns are the pipeline's", root.string()));
  stored.schemas.clear();
  for (const Schema& schema : tables) stored.schemas.push_back(schema.fixed());
  if (config.run.parquet) stored.settings[std::string(lake::kParquetSetting)] = *config.run.parquet;
  return stored;
}

std::vector<std::string> published_urls(const Arguments& arguments) {
  if (!lake::Lake::exists(lake_from(arguments))) return {};
  lake::Lake lake = lake::Lake::open(lake_from(arguments));
  return publish::destination_urls(lake);
}

std::string location_from(const Arguments& arguments, std::span<const std::string> published) {
  if (const auto given = arguments.find("--location")) return *given;
  if (!arguments.has("--delta")) return lake_from(arguments);
  if (published.size() == 1) return published.front();
  throw usage_error("--delta needs the --location that the lake is published to")
      .hint(published.empty() ? "" : suggest("", published));
}

// Spark writes s3a for s3, and a folder may be given without file://.
bool is_same_place(std::string_view location, std::string_view url) {
  const auto plain = [](std::string_view text) {
    return replace_all(without_prefix(text.substr(0, text.find_last_not_of('/') + 1), "file://"),
                       {{"s3a://", "s3://"}});
  };
  return plain(location) == plain(url);
}

query::DdlTarget target_from(const Arguments& arguments) {
  const std::vector<std::string> published = published_urls(arguments);
  query::DdlTarget target{
      .dialect = static_cast<query::Dialect>(arguments.choice("--dialect", query::dialect_names())),
      .location = location_from(arguments, published),
      .database = arguments.find("--database").value_or("")};
  if (target.location.empty()) throw usage_error("--location takes a URL or a folder");
  if (!target.location.contains(":/")) {
    target.location = std::filesystem::absolute(target.location).lexically_normal();
  }
  target.is_delta = arguments.has("--delta") ||
                    std::ranges::any_of(published, std::bind_front(is_same_place, target.location));
  if (target.dialect == query::Dialect::maxcompute && !target.is_delta &&
      !target.location.starts_with("oss://")) {
    throw usage_error("MaxCompute reads the lake from OSS")
        .hint("copy it there, and give --location oss://ENDPOINT/BUCKET/FOLDER");
  }
  return target;
}

void keep_named_tables(const std::vector<std::string>& wanted, std::vector<Schema>& schemas) {
  std::vector<std::string> names(schemas.size());
  std::ranges::transform(schemas, names.begin(), &Schema::table);
  for (const std::string& name : wanted) {
    if (!std::ranges::contains(names, name)) {
      throw usage_error(fmt::format("there is no table `{}`", name)).hint(suggest(name, names));
    }
  }
  std::erase_if(schemas, [&](const Schema& schema) { return !std::ranges::contains(wanted, schema.table); });
}

int run_ddl(const Arguments& arguments) {
  query::DdlTarget target = target_from(arguments);
  bool is_lake = false;
  lake::Snapshot tables = tables_from(arguments, is_lake);
  target.flavor = lake::flavor_of(tables.settings);
  if (arguments.has("--table")) keep_named_tables(arguments.list("--table"), tables.schemas);

  std::string sql = query::ddl_preamble(target);
  for (const Schema& schema : tables.schemas) {
    // A lake that exists only at --location cannot be inspected, so assume that it has files.
    const bool has_files = std::ranges::contains(tables.files, schema.table, &lake::DataFile::table) ||
                           (!is_lake && arguments.has("--location"));
    sql += "\n" + query::table_ddl(schema, has_files, target);
  }
  File::standard_output().write(sql);
  return 0;
}

}  // namespace

Command ddl_command() {
  return {
      .name = "ddl",
      .summary = "Print the statements that declare the lake's tables to another engine",
      .examples =
          "logsmelt ddl --dialect duckdb | duckdb lake.db\n"
          "logsmelt ddl --dialect hive --location hdfs:///warehouse/logs --database logs\n"
          "logsmelt ddl --dialect trino --delta --location s3://company-lake/web\n"
          "logsmelt ddl --dialect spark --preset app --table appeventlogs",
      .options = {{.name = "--dialect",
                   .value = "NAME",
                   .help = join(query::dialect_names(), ", "),
                   .count = Option::Count::required},
                  {.name = "--table", .value = "NAME", .help = "Only this table. Repeatable. Default: all"},
                  {.name = "--location",
                   .value = "URL",
                   .help = "Where the engine finds the lake's folder. Default: where it is now"},
                  {.name = "--delta",
                   .value = "",
                   .help = "Declare the Delta tables that `publish` keeps. Implied if the lake is published "
                           "to --location"},
                  {.name = "--database",
                   .value = "NAME",
                   .help = "The database, schema or project to put the tables in"},
                  lake_option(),
                  {.name = "--preset",
                   .value = "NAME",
                   .help = "The pipeline that defines the tables, if there is no lake yet. Default: web"},
                  pipeline_option("--config")},
      .run = run_ddl};
}

}  // namespace logsmelt::cli
