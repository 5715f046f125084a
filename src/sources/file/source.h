#pragma once

#include "runtime/source.h"
#include "sources/file/lines.h"

namespace logsmelt::sources {

// Files, folders, globs and standard input. With a lake it reads what is new in each input, and commits each
// whole or not at all. With none it reads every line. A run that follows does this again and again.
std::unique_ptr<runtime::Source> open_files(runtime::Run& run);

// For a run whose settings differ from those of the stored lines.
void note_new_settings(const runtime::Run& run, runtime::PipelineInstance& instance);
// Reads every line of one input, for a run without a lake.
runtime::InputReport read_whole(const runtime::Run& run, runtime::PipelineInstance& instance,
                                const ListedInput& listed, const Progress& progress);

}  // namespace logsmelt::sources
