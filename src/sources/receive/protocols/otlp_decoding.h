#pragma once

#include <google/protobuf/message.h>

#include <optional>

#include "sources/receive/protocols/otlp.h"

namespace logsmelt::sources::otlp {

// Protobuf refuses a whole request for one string that is not UTF-8, and any client of a web server can put
// such bytes in its log. This takes the request anyway. `request` must be in an arena, which may grow to
// about `memory`.
std::optional<Failure> decode(std::string_view body, Encoding encoding, size_t memory,
                              google::protobuf::Message& request);

}  // namespace logsmelt::sources::otlp
