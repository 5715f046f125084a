#pragma once

#include "runtime/source.h"

namespace logsmelt::sources {

void validate_receive(const runtime::Config& config);

// `serve --receive` and `serve --syslog` open it; see Receiver.
inline constexpr runtime::SourceKind kReceiveSource{
    .section = {.name = "receive", .validate = validate_receive}};

}  // namespace logsmelt::sources
