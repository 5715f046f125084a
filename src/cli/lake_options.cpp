#include "cli/lake_options.h"

#include <fmt/format.h>

#include <array>

#include "cli/console.h"
#include "cli/detection_rules.h"
#include "cli/pipeline_options.h"
#include "core/environment.h"
#include "engine/steps/pages/visit_settings.h"
#include "runtime/lake_settings.h"
#include "runtime/settings/budget.h"

namespace logsmelt::cli {
namespace {

struct VisitFlag {
  const char* name;
  const char* value;
  const char* key;
  const char* help;
};

// NOLINTBEGIN(modernize-use-designated-initializers): it reads as a table
constexpr std::array kVisitFlags{
    VisitFlag{"--visit-gap", "TIME", engine::steps::kVisitGap,
              "The quiet time that ends a visit, such as 30m"},
    VisitFlag{"--assets", "auto|here|elsewhere", engine::steps::kVisitAssets,
              "Whether this log has the requests for pages' assets"},
    VisitFlag{"--addresses", "auto|clients|proxy", engine::steps::kVisitAddresses,
              "Whose addresses the log has"},
    VisitFlag{"--page-keys", "A,B", engine::steps::kPageKeys,
              "Query parameters that name a page, as p does in /?p=12"},
    VisitFlag{"--site", "A,B", engine::steps::kSiteHosts,
              "The site's own hosts, which are no source of visits"},
    VisitFlag{"--route", "A,B", engine::steps::kSiteRoutes,
              "Rules that fold paths, such as /users/:name/orders"},
};
// NOLINTEND(modernize-use-designated-initializers)

}  // namespace

Option lake_option() {
  return {.name = "--lake", .value = "DIR", .help = "Default: LOGSMELT_LAKE, else ./lake"};
}

Option accept_new_key_option() {
  return {.name = "--accept-new-key",
          .value = "",
          .help = "Continue even if the lake was masked with a different key"};
}

Option retention_option() {
  return {.name = "--retention",
          .value = "[TABLE=]AGE",
          .help = "Delete days that are older, as in 90d or rejects=7d. Repeatable. Default: forever"};
}

Option format_option() {
  return {.name = "--format", .value = "table|json|csv|markdown", .help = "Default: table"};
}

std::vector<Option> with_query_options(std::vector<Option> own) {
  own.push_back(lake_option());
  own.push_back(format_option());
  own.push_back(pipeline_option("--spider-keyword"));
  own.back().help =
      "User agent text that means a spider in the classic count. Repeatable. Default: as at the last ingest";
  own.push_back(pipeline_option("--threads"));
  own.push_back(pipeline_option("--memory"));
  return own;
}

std::vector<Option> with_visit_options(std::vector<Option> own) {
  for (const VisitFlag& flag : kVisitFlags) {
    own.push_back({.name = flag.name,
                   .value = flag.value,
                   .help = std::string(flag.help) + ". Default: as at the last ingest"});
  }
  return own;
}

lake::Snapshot snapshot_from(lake::Lake& lake, const Arguments& arguments) {
  lake::Snapshot snapshot = lake.snapshot();
  for (const VisitFlag& flag : kVisitFlags) {
    if (!arguments.has(flag.name)) continue;
    const bool is_list = std::string_view(flag.value).contains(',');
    const config::Setting file = config::flag_setting(
        flag.name, flag.key,
        is_list ? arguments.list(flag.name) : std::vector{arguments.all(flag.name).back()},
        is_list ? config::Setting::Kind::list : config::Setting::Kind::text);
    snapshot.settings[flag.key] = engine::steps::compile_visit_settings(file)[flag.key];
  }
  return snapshot;
}

std::vector<Option> with_day_options(std::vector<Option> own) {
  own.push_back({.name = "--from",
                 .value = "DAY",
                 .help = "The first day: 2025-03-14, 20250314, today, yesterday, -7d or last-week"});
  own.push_back({.name = "--to", .value = "DAY", .help = "The last day"});
  return own;
}

std::vector<Option> with_range_options(std::vector<Option> own) {
  own.push_back(
      {.name = "--from",
       .value = "WHEN",
       .help =
           "The first day: 2025-03-14, today, yesterday, -7d or last-week. Or a time: \"2025-03-14 06:40\", "
           "ISO 8601, epoch milliseconds or -30m"});
  own.push_back({.name = "--to", .value = "WHEN", .help = "The last day, or the time before which to stop"});
  return own;
}

Path lake_from(const Arguments& arguments) {
  const std::string variable = environment("LOGSMELT_LAKE");
  std::string lake = arguments.find("--lake").value_or(variable.empty() ? "lake" : variable);
  if (lake.empty() || lake.contains("://")) throw usage_error("--lake takes a folder on this machine");
  return lake;
}

lake::Lake lake_to_write(const Arguments& arguments, const runtime::Config& config, bool is_dry_run) {
  const auto open = is_dry_run ? lake::Lake::open_dry_run : lake::Lake::open_or_create;
  Path root = lake_from(arguments);
  // A run without a lake keeps its positions separately. Otherwise a later run would skip lines that were
  // sent but never stored.
  if (!config.run.lake) {
    root = arguments.find("--state").value_or((root / "").parent_path().string() + ".sent");
  }
  lake::Lake lake = open(root, config.run.zone, config.pipeline.standing_tables(), config.run.parquet);
  if (lake.is_new() && !config.run.lake) {
    print_note(fmt::format("made {}, to record what has been sent", root.string()));
  } else if (lake.is_new()) {
    print_note(
        fmt::format("made the lake `{}`, with its days in {}", lake.root().string(), lake.zone().name()));
  }
  runtime::check_mask_key(lake, config.pipeline, arguments.has("--accept-new-key"));
  review_rules(arguments, config, lake);
  return lake;
}

render::ResultFormat format_from(const Arguments& arguments) {
  return static_cast<render::ResultFormat>(arguments.choice("--format", render::result_format_names()));
}

void write_closing_line(render::ResultFormat format, std::string_view done, bool is_dry_run) {
  if (format != render::ResultFormat::table) return;
  File::standard_output().write(is_dry_run ? fmt::format("\nThese would be {}. This is a dry run.\n", done)
                                           : fmt::format("\nThese were {}.\n", done));
}

query::SessionOptions session_options_from(const Arguments& arguments) {
  const runtime::Budget budget = runtime::Budget::of(run_settings_from(arguments));
  return {.memory = budget.memory,
          .threads = budget.workers,
          .spider_keywords = arguments.all("--spider-keyword")};
}

void note_memory_floor(query::Session& session) {
  if (!session.database().exceeds_limit()) return;
  print_note("this query needed more than --memory, even on one thread and with spilling to disk");
}

std::optional<Day> day_from(const Arguments& arguments, std::string_view option, Zone zone) {
  const auto text = arguments.find(option);
  if (!text) return std::nullopt;
  const TimeSpan span = query::parse_span(*text, zone, now());
  const Day day = zone.day_of(span.from);
  if (day != zone.day_of(span.until - 1) || span.length() == 0) {
    throw usage_error(fmt::format("{} takes one day, and `{}` is not a day", option, *text));
  }
  return day;
}

lake::FileFilter days_from(const Arguments& arguments, const Zone& zone) {
  const auto range = query::TimeRange::parse(arguments.find("--from"), arguments.find("--to"), zone);
  if (!range.partial_days().empty()) {
    throw usage_error("this command takes whole days as --from and --to")
        .hint("`logsmelt report` takes times too");
  }
  return range.days();
}

}  // namespace logsmelt::cli
