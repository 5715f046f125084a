#include <fmt/format.h>

#include <array>

#include "cli/lake_options.h"
#include "lake/maintenance/expire.h"
#include "runtime/settings/budget.h"

namespace logsmelt::cli {
namespace {

void write_tables(const lake::ExpiredTables& tables, render::ResultWriter& writer) {
  writer.begin({"table", "first_day", "last_day", "days", "files", "rows", "bytes"});
  for (const auto& [table, old] : tables) {
    writer.row(std::array{render::Cell::of(table), render::Cell::of(format_day(*old.days.begin())),
                          render::Cell::of(format_day(*old.days.rbegin())), render::Cell::of(old.days.size()),
                          render::Cell::of(old.files), render::Cell::of(old.rows),
                          render::Cell::of(old.bytes)});
  }
  writer.end();
}

int run_prune(const Arguments& arguments) {
  const render::ResultFormat format = format_from(arguments);
  lake::Lake lake = lake::Lake::open(lake_from(arguments));
  const Day before = day_from(arguments, "--before", lake.zone()).value_or(0);
  const auto table = arguments.find("--table").transform(
      [&](const std::string& name) { return lake.catalog().schema(name).table; });

  const bool dry_run = arguments.has("--dry-run");
  const lake::WriterLimits limits = runtime::maintenance_limits({});
  const lake::ExpiredTables tables =
      dry_run ? lake::find_expired(lake, table, before, limits) : lake::expire(lake, table, before, limits);
  File out = File::standard_output();
  if (format == render::ResultFormat::table && tables.empty()) {
    out.write(fmt::format("there is no data before {}\n", format_day(before)));
    return 0;
  }
  write_tables(tables, *render::make_result_writer(format, out));
  write_closing_line(format, "dropped", dry_run);
  return 0;
}

}  // namespace

Command prune_command() {
  return {.name = "prune",
          .summary = "Delete old days permanently. Ingesting the same logs again does not restore them",
          .examples =
              "logsmelt prune --before 2025-01-01 --dry-run\nlogsmelt prune --before \"$(date -d '-180 days' "
              "+%F)\"",
          .options = {{.name = "--before",
                       .value = "DAY",
                       .help = "The first day to keep",
                       .count = Option::Count::required},
                      {.name = "--table", .value = "NAME", .help = "Only this table. Default: all"},
                      {.name = "--dry-run",
                       .value = "",
                       .help = "Show what would be deleted, without deleting it"},
                      lake_option(),
                      format_option()},
          .run = run_prune};
}

}  // namespace logsmelt::cli
