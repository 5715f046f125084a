#pragma once

#include "runtime/source.h"

namespace logsmelt::sources {

// The inputs of open_files(), and s3:// and webhdfs:// URLs. The code for files reads the objects too, so
// they are recognised by their content in the same way.
std::unique_ptr<runtime::Source> open_files_and_buckets(runtime::Run& run);

inline constexpr runtime::SourceKind kFileAndBucketSource{.open = open_files_and_buckets};

}  // namespace logsmelt::sources
