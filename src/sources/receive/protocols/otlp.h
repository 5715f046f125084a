#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>

// OpenTelemetry's protocol for logs, over HTTP.
namespace logsmelt::sources::otlp {

enum class Encoding : uint8_t { protobuf, json };

struct Options {
  Encoding encoding = Encoding::protobuf;
  bool wraps = true;  // each line goes in a JSON envelope, with the names of its machine and container
  size_t largest = SIZE_MAX;  // for all the lines together, and for the decoded request
};

struct Logs {
  std::string lines;
  int64_t rejected = 0;  // records that hold no line
};

enum class Failure : uint8_t { malformed, too_large };

// Reads an ExportLogsServiceRequest.
std::expected<Logs, Failure> read_request(std::string_view body, const Options& options);

// The body of a 200 response, which is a partial success if any record was rejected.
std::string success_body(int64_t rejected, Encoding encoding);
// The body of any other response: a google.rpc.Status.
std::string status_body(std::string_view message, Encoding encoding);

}  // namespace logsmelt::sources::otlp
