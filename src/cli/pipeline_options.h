#pragma once

#include <vector>

#include "cli/command.h"
#include "runtime/settings/run_settings.h"

namespace logsmelt::cli {

// `own`, then the flags that choose and override a pipeline.
std::vector<Option> with_pipeline_options(std::vector<Option> own);
// Returns one pipeline flag by name, including the flags that only some commands take.
Option pipeline_option(std::string_view flag, const char* group = "Options");
// `own`, then the flags for reading files and folders, and the pipeline's.
std::vector<Option> with_input_options(std::vector<Option> own);
// `own`, then the flags that say how a bucket is reached.
std::vector<Option> with_storage_options(std::vector<Option> own);

// The preset, overlaid by --config and then by the flags.
config::Setting settings_from(const Arguments& arguments);
// The same, plus the rules from the database, if the settings name one.
config::Setting settings_and_rules_from(const Arguments& arguments);
// For a command that takes --threads and --memory, and no other pipeline flag.
runtime::RunSettings run_settings_from(const Arguments& arguments);

}  // namespace logsmelt::cli
