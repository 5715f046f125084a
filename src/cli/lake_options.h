#pragma once

#include <vector>

#include "cli/command.h"
#include "query/session.h"
#include "render/result.h"
#include "runtime/config.h"

namespace logsmelt::cli {

Option lake_option();
Option accept_new_key_option();
Option retention_option();
Option format_option();
// `own`, then the options of every command that queries a lake.
std::vector<Option> with_query_options(std::vector<Option> own);
// `own`, then --from and --to.
std::vector<Option> with_day_options(std::vector<Option> own);
// The same two options, for a command that takes times as well.
std::vector<Option> with_range_options(std::vector<Option> own);

Path lake_from(const Arguments& arguments);
// Creates the lake if needed, and checks that the pipeline matches it. A dry run leaves nothing on disk.
lake::Lake lake_to_write(const Arguments& arguments, const runtime::Config& config, bool is_dry_run = false);
render::ResultFormat format_from(const Arguments& arguments);
// The line under a table of what a command has `done`, such as "removed". Other formats have none.
void write_closing_line(render::ResultFormat format, std::string_view done, bool is_dry_run);
// Flags that overrule the lake's settings for visits, for one query.
std::vector<Option> with_visit_options(std::vector<Option> own);
// A snapshot whose settings have those flags laid over them.
lake::Snapshot snapshot_from(lake::Lake& lake, const Arguments& arguments);
query::SessionOptions session_options_from(const Arguments& arguments);
// Says so if the session has needed more than --memory.
void note_memory_floor(query::Session& session);
std::optional<Day> day_from(const Arguments& arguments, std::string_view option, Zone zone);
lake::FileFilter days_from(const Arguments& arguments, const Zone& zone);

}  // namespace logsmelt::cli
