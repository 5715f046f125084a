#pragma once

#include <google/protobuf/message.h>

#include "sources/receive/protocols/otlp.h"

namespace logsmelt::sources::otlp {

// Protobuf refuses a whole request for one string that is not UTF-8, and any client of a web server can put
// such bytes in its log. This takes the request anyway. False if it is malformed in another way.
bool decode(std::string_view body, Encoding encoding, google::protobuf::Message& request);

}  // namespace logsmelt::sources::otlp
