#pragma once

#include <expected>
#include <optional>

#include "sources/http/upload.h"

// What the receiver's two paths take, and how they answer.
namespace logsmelt::sources {

constexpr std::string_view kLinesPath = "/v1/lines";
constexpr std::string_view kOtlpPath = "/v1/logs";

// Returns the refusal that the method, the content type or the sender's name calls for, if any.
std::optional<net::HttpResponse> check_head(const net::HttpRequest& head);

struct Received {
  std::optional<Upload> upload{};  // none if there is no line
  int64_t rejected = 0;            // OTLP's records that hold no line
};

struct ReadingOptions {
  Address client;
  size_t max_body = 0;
  bool unwraps = true;  // whether the pipeline does
};

// For a request that has passed check_head().
std::expected<Received, net::HttpResponse> read_lines_in(net::HttpRequest request,
                                                         const ReadingOptions& options);

// Makes the responses to one request. OTLP wants them in the request's own encoding.
class Responses {
 public:
  explicit Responses(const net::HttpRequest& head);

  [[nodiscard]] net::HttpResponse success(bool is_repeated, int64_t rejected) const;
  // From one that HttpResponse::error() has made.
  [[nodiscard]] net::HttpResponse refusal(net::HttpResponse error) const;

 private:
  bool is_otlp_;
  bool is_protobuf_;
};

}  // namespace logsmelt::sources
