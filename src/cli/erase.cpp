#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <iostream>
#include <ranges>

#include "cli/console.h"
#include "cli/lake_options.h"
#include "cli/pipeline_options.h"
#include "core/text.h"
#include "erase/traces.h"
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

erase::Found find_rows(lake::Lake& lake, const erase::Request& request, const Arguments& arguments,
                       bool explains) {
  const lake::Snapshot snapshot = lake.snapshot();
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
    const erase::Found found = find_rows(lake, request, arguments, true);
    write_counts(found, format);
    if (found.rows.empty()) return 0;
    if (arguments.has("--dry-run")) {
      conclude("These would be erased. This is a dry run.");
      return 0;
    }
    if (!is_confirmed(found)) throw failure("nothing was erased");
  }

  const auto detection = lake.lock_detection({});
  const auto maintenance = lake.lock_maintenance();
  const erase::Found found = find_rows(lake, request, arguments, !previews);
  erase::erase_everywhere(lake, found, runtime::maintenance_limits(run_settings_from(arguments)));
  if (!previews) write_counts(found, format);
  if (!found.rows.empty()) conclude(fmt::format("Erased {}.", count_of_rows(found)));
  for (const std::string& trace : erase::remaining_traces(lake, found.person)) print_warning(trace);
  if (!found.rows.empty()) {
    print_warning(
        "copies outside the lake are not erased: the source logs, backups, a collector's spool, and what was "
        "sent to sinks, webhooks or Redis");
  }
  return 0;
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
