// What a lake holds about a person besides the rows of its tables.
#pragma once

#include "erase/search.h"

namespace logsmelt::erase {

// Erases what was found, and the person's traces in the catalog, the summaries, the streams' status and
// the alerts' state. It needs the same locks as lake::erase().
void erase_everywhere(lake::Lake& lake, const Found& found, lake::WriterLimits limits);

// A sentence for each place in or beside the lake that may still have the person's data.
std::vector<std::string> remaining_traces(lake::Lake& lake, const Mentions& person);

}  // namespace logsmelt::erase
