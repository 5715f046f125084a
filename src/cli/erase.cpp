#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <iostream>
#include <ranges>

#include "cli/console.h"
#include "cli/lake_options.h"
#include "cli/pipeline_options.h"
#include "core/text.h"
#include "erase/published.h"
#include "erase/traces.h"
#include "lake/prune_history.h"
#include "runtime/settings/budget.h"

namespace logsmelt::cli {
namespace {

erase::Request erase_request_from(const Arguments& arguments, lake::Lake& lake) {
  erase::Request request{
      .where = arguments.find("--where"), .people = arguments.all("--person"), .tables = {}};
  if (!request.where && request.people.empty()) {
    throw usage_error("`logsmelt erase` needs --where or --person")
        .hint("for example: logsmelt erase --where \"client_ip = '203.0.113.7'\"");
  }
  if (arguments.all("--where").size() > 1) {
    throw usage_error("--where can be given only once").hint("join the conditions with AND or OR");
  }
  for (const std::string& table : arguments.list("--table")) {
    request.tables.push_back(lake.catalog().schema(table).table);
  }
  return request;
}

erase::Found find_rows(const lake::Snapshot& snapshot, const erase::Request& request,
                       const Arguments& arguments, bool explains) {
  erase::Maskings maskings(engine::mask::MaskRules::compile(settings_from(arguments).find("mask")),
                           snapshot.settings, arguments.has("--earlier-key"));
  erase::Found found = erase::search(snapshot, request, maskings, session_options_from(arguments));
  if (!explains) return found;
  if (maskings.may_lack_tokens()) {
    print_note("the lake has no mask key. A value that `redact` or `partial` has masked cannot be found");
  }
  if (found.person.empty()) {
    print_note(
        "the condition names no whole address, device, user, phone number or e-mail address, so text such as "
        "rejects.record was not searched for one");
  }
  if (!found.others.empty()) {
    const Ledger::Counts others(std::from_range, found.others);
    print_warning("rows that the condition or --table leaves out have the value too: " + list_counts(others));
  }
  return found;
}

// Only a later erase can reach the published rows of a pruned day. Any publish removes the others.
void report_unpublished(lake::Lake& lake, const std::string& url, const Error& error, bool& is_complete) {
  const lake::LakeSettings settings = lake.catalog().settings();
  const bool is_pruned = std::ranges::any_of(lake.catalog().schemas(), [&](const Schema& schema) {
    return lake::PruneHistory(settings, schema.table).newest_stamp() != 0;
  });
  print_error(error);
  print_warning(
      fmt::format("{} was not reached. {}; or, if it is gone, run `logsmelt publish --forget --to URL`", url,
                  is_pruned ? "Run this command again" : "Publish to it before the next prune"));
  is_complete = is_complete && !is_pruned;
}

// Adds the rows of pruned days to `found`. Returns false if some may remain.
bool visit_published(lake::Lake& lake, const erase::Request& request, const Arguments& arguments, bool erases,
                     erase::Found& found) {
  bool is_complete = true;
  for (const publish::Destination& destination : publish::destinations(lake.catalog().settings())) {
    // A backup or a copy for a trial must not change the original's tables.
    if (destination.lake != real_path(lake.root())) {
      print_warning(fmt::format("{} is left as it is, because the lake was published there from {}",
                                destination.url, destination.lake.string()));
      continue;
    }
    const erase::PublishedEraser eraser{
        .lake = lake,
        .search = [&](const lake::Snapshot& day) { return find_rows(day, request, arguments, false); },
        .limits = runtime::maintenance_limits(run_settings_from(arguments)),
        .policy = printed_retries(destination.storage.retry_timeout)};
    try {
      for (const auto& [table, rows] : erases ? eraser.erase(destination) : eraser.count(destination)) {
        found.rows[fmt::format("{}/{}", destination.url, table)] = rows;
      }
      if (erases) {
        print_note(
            fmt::format("published to {}. A later publish vacuums the old files there", destination.url));
      }
    } catch (const Error& error) {
      report_unpublished(lake, destination.url, error, is_complete);
    }
  }
  return is_complete;
}

erase::Found erase_locally(lake::Lake& lake, const erase::Request& request, const Arguments& arguments,
                           bool explains) {
  const auto detection = lake.lock_detection({});
  const auto maintenance = lake.lock_maintenance();
  erase::Found found = find_rows(lake.snapshot(), request, arguments, explains);
  erase::erase_everywhere(lake, found, runtime::maintenance_limits(run_settings_from(arguments)));
  return found;
}

std::string count_of_rows(const erase::Found& found) {
  const uint64_t rows = std::ranges::fold_left(found.rows | std::views::values, uint64_t{0}, std::plus{});
  return fmt::format("{} {}", format_count(rows), rows == 1 ? "row" : "rows");
}

void write_counts(const erase::Found& found, render::ResultFormat format) {
  File out = File::standard_output();
  if (format == render::ResultFormat::table && found.rows.empty()) {
    out.write("no row matches\n");
    return;
  }
  const auto writer = render::make_result_writer(format, out);
  writer->begin({"table", "rows"});
  for (const auto& [table, rows] : found.rows) {
    writer->row(std::array{render::Cell::of(table), render::Cell::of(rows)});
  }
  writer->end();
}

bool is_confirmed(const erase::Found& found) {
  if (isatty(STDIN_FILENO) == 0) {
    throw usage_error("nothing was erased, because there is no terminal to confirm it on").hint("add --yes");
  }
  std::cerr << fmt::format("\nErase {} for good? [y/N] ", count_of_rows(found));
  std::string answer;
  std::getline(std::cin, answer);
  answer = lower_case(trim(answer));
  return answer == "y" || answer == "yes";
}

int run_erase(const Arguments& arguments) {
  const render::ResultFormat format = format_from(arguments);
  const auto conclude = [&](const std::string& text) {
    if (format == render::ResultFormat::table) File::standard_output().write("\n" + text + "\n");
  };
  lake::Lake lake = lake::Lake::open(lake_from(arguments));
  const erase::Request request = erase_request_from(arguments, lake);
  // This search takes no lock, so writers do not wait for the user's answer.
  const bool previews = arguments.has("--dry-run") || !arguments.has("--yes");
  if (previews) {
    erase::Found found = find_rows(lake.snapshot(), request, arguments, true);
    const bool is_complete = visit_published(lake, request, arguments, false, found);
    write_counts(found, format);
    if (found.rows.empty()) return is_complete ? 0 : 1;
    if (arguments.has("--dry-run")) {
      write_closing_line(format, "erased", true);
      return 0;
    }
    if (!is_confirmed(found)) throw failure("nothing was erased");
  }

  erase::Found found = erase_locally(lake, request, arguments, !previews);
  const bool is_complete = visit_published(lake, request, arguments, true, found);
  if (!previews) write_counts(found, format);
  if (!found.rows.empty()) conclude(fmt::format("Erased {}.", count_of_rows(found)));
  for (const std::string& trace : erase::remaining_traces(lake, found.person)) print_warning(trace);
  if (!found.rows.empty()) {
    print_warning(
        "copies outside the lake are not erased: the source logs, backups, a collector's spool, and what was "
        "sent to sinks, webhooks or Redis");
  }
  return is_complete ? 0 : 1;
}

}  // namespace

Command erase_command() {
  return {
      .name = "erase",
      .summary =
          "Delete a person's rows permanently, from every table. Ingesting again does not restore them",
      .examples =
          "logsmelt erase --where \"client_ip = '203.0.113.7'\" --dry-run\n"
          "logsmelt erase --where \"deviceid = 'a1b2c3d4' AND date < '2025-04-01'\"\n"
          "logsmelt erase --person 13800138000 --person li@example.com --yes",
      .options = {{.name = "--where",
                   .value = "SQL",
                   .help =
                       "A condition. Its addresses, devices, users, phone numbers and e-mail addresses are "
                       "also found in other columns and tables"},
                  {.name = "--person",
                   .value = "VALUE",
                   .help = "An address, phone number, e-mail address or ID, wherever it is. Repeatable"},
                  {.name = "--table", .value = "NAME", .help = "Only this table. Repeatable. Default: all"},
                  {.name = "--dry-run", .value = "", .help = "Count the rows, and change nothing"},
                  {.name = "--yes", .value = "", .help = "Do not ask for confirmation"},
                  pipeline_option("--mask-key-file"),
                  {.name = "--earlier-key",
                   .value = "",
                   .help = "The mask key is one that the lake had before --accept-new-key"},
                  {.name = "--config", .value = "FILE", .help = "A pipeline file, for its [mask] section"},
                  lake_option(),
                  format_option(),
                  pipeline_option("--memory")},
      .run = run_erase};
}

}  // namespace logsmelt::cli
