#include <fmt/format.h>

#include <algorithm>

#include "cli/cluster_task.h"
#include "cli/console.h"
#include "cli/pipeline_options.h"
#include "cli/run_options.h"
#include "outputs/text/output.h"
#include "runtime/runner.h"
#include "sources/bucket/source.h"

namespace logsmelt::cli {
namespace {

std::vector<std::string> default_tsv_columns(const engine::Pipeline& pipeline, const Schema& table) {
  Schema schema = table.fixed();
  // A fork's extra columns are its labels, and its fields with `tsv = false`.
  std::erase_if(schema.fields, [&](const Field& field) {
    return pipeline.forked && field.extra && !pipeline.labels.contains(field.name);
  });
  return schema.names();
}

// Null for jsonl and tsv.
const render::Message* message_from(const Arguments& arguments, const engine::Pipeline& pipeline) {
  std::vector<std::string> formats = outputs::text_format_names();
  for (const auto& [name, message] : pipeline.messages) formats.push_back(name);
  const size_t chosen = arguments.choice("--format", formats);
  if (chosen < outputs::text_format_names().size()) return nullptr;
  if (arguments.has("--columns") ||
      arguments.find("--table").value_or(pipeline.tables.front().table) != pipeline.tables.front().table) {
    throw usage_error(fmt::format("--format {} has its own fields, from {}", formats[chosen],
                                  pipeline.tables.front().table))
        .hint(fmt::format("leave out --columns and --table, or change [message.{}]", formats[chosen]));
  }
  return &pipeline.messages.at(formats[chosen]);
}

std::shared_ptr<const runtime::Config> pipe_config_from(const Arguments& arguments) {
  const config::Setting settings = settings_and_rules_from(arguments);
  const bool from_hive = arguments.has("--from-hive");
  auto config = std::make_shared<runtime::Config>(from_hive || is_hadoop_task() ? compile_for_task(settings)
                                                                                : compile(settings));
  // This is not a setting, so a lake never gets rejects that `replay` would unescape a second time.
  engine::Pipeline& pipeline = config->pipeline;
  pipeline.grammar.from_hive = from_hive;
  // Error logs are read only for their own table.
  pipeline.error_table.reset();
  if (!pipeline.forked && arguments.find("--table") == engine::error_log::kTable) {
    pipeline.error_table = pipeline.table_index(engine::error_log::kTable);
  }
  return config;
}

int run_pipe(const Arguments& arguments) {
  const auto config = pipe_config_from(arguments);
  const engine::Pipeline& pipeline = config->pipeline;
  std::ranges::for_each(pipeline.grammar.notes, print_note);
  const size_t table =
      pipeline.table_index(arguments.find("--table").value_or(pipeline.tables.front().table));
  const Schema& schema = pipeline.tables[table];
  const render::Message* message = message_from(arguments, pipeline);
  std::vector<std::string> names = message != nullptr ? message->reads() : arguments.list("--columns");
  const bool is_tsv = arguments.find("--format") == "tsv";
  // The columns of TSV are known by their positions, so by default it has only the fixed ones.
  const bool has_every_column = message == nullptr && names.empty() && !is_tsv;
  if (names.empty() && !has_every_column) names = default_tsv_columns(pipeline, schema);
  std::vector<size_t> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back(schema.index_of(name));
  if (has_every_column) names = schema.names();

  const outputs::TextFormat format = is_tsv ? outputs::TextFormat::tsv : outputs::TextFormat::jsonl;
  File out = File::standard_output();
  outputs::TextOutput output = message != nullptr
                                   ? outputs::TextOutput(out, *message)
                                   : outputs::TextOutput(out, format, table, columns, config->run.zone);
  Console console(S_ISREG(out.status().st_mode));  // otherwise the rows may go to the same terminal
  runtime::Run run{.options = run_options_from(arguments), .reporter = console};
  run.options.waits_for_pipe = false;
  const auto source = sources::open_files_and_buckets(run);
  runtime::Runner(run, *source, config,
                  {.output = &output, .engine = {.columns = table == 0 ? names : std::vector<std::string>()}})
      .run();
  const Ledger& ledger = run.report.ledger;
  const int code = console.conclude(run.report);
  if (is_hadoop_task()) report_counters(ledger);
  if (ledger.rejected() > 0 && schema.table != "rejects") {
    print_note(
        fmt::format("rejected: {}; {}", list_counts(ledger.rejected_by),
                    pipeline.error_table ? "`logsmelt ingest` stores them" : "--table rejects shows them"));
  }
  if (!ledger.noted.empty()) print_note("kept, with flaws: " + list_counts(ledger.noted));
  return code;
}

}  // namespace

Command pipe_command() {
  return {
      .name = "pipe",
      .summary = "Write rows to standard output, in input order, without a lake",
      .examples =
          "logsmelt pipe access.log --columns ts,client_ip,country,path\n"
          "tail -f access.log | logsmelt pipe --format tsv\n"
          "logsmelt pipe capture.log --preset airline --format processed",
      .options = with_input_options({
          {.name = "INPUT",
           .value = "PATH",
           .help = "Files, folders, or s3:// or webhdfs:// URLs. Default: standard input",
           .count = Option::Count::any},
          {.name = "--table",
           .value = "NAME",
           .help = "Any table of the pipeline, such as error_log or rejects. Default: its first"},
          {.name = "--columns", .value = "A,B", .help = "Only these, in this order"},
          {.name = "--format",
           .value = "jsonl|tsv|processed",
           .help = "Default: jsonl. Or any [message.NAME] of the pipeline, such as the airline preset's "
                   "processed"},
          {.name = "--from-hive",
           .value = "",
           .help =
               "The lines come from TRANSFORM with hive.transform.escape.input=true: undo its escapes first"},
      }),
      .run = run_pipe};
}

}  // namespace logsmelt::cli
