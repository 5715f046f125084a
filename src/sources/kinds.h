#pragma once

#include <array>

#include "sources/bucket/source.h"
#include "sources/http/source.h"
#include "sources/kafka/source.h"
#include "sources/receive/source.h"

namespace logsmelt::sources {

// Every source that has a URL scheme or a section in the pipeline file. The first takes all other inputs.
inline constexpr std::array kKinds{
    kFileAndBucketSource,
    kKafkaSource,
    kHttpSource,
    kReceiveSource,
};

}  // namespace logsmelt::sources
