#include "sources/receive/requests.h"

#include <fmt/format.h>
#include <simdjson.h>

#include "core/checksum.h"
#include "core/json.h"
#include "core/text.h"
#include "sources/http/body.h"
#include "sources/receive/protocols/json_batch.h"
#include "sources/receive/protocols/otlp.h"
#include "sources/receive/sender.h"

namespace logsmelt::sources {
namespace {

constexpr std::string_view kProtobufType = "application/x-protobuf";
constexpr std::string_view kJsonType = "application/json";

std::string media_type_of(const net::HttpRequest& request) {
  const std::string type = request.header("content-type");
  return lower_case(trim(std::string_view(type).substr(0, type.find(';'))));
}

otlp::Encoding encoding_if(bool is_protobuf) {
  return is_protobuf ? otlp::Encoding::protobuf : otlp::Encoding::json;
}

// Empty if the request does not name its sender.
std::string named_sender(const net::HttpRequest& request) {
  for (auto& [name, value] : request.parameters()) {
    if (name == "sender") return std::move(value);
  }
  return request.header("x-sender");
}

std::expected<otlp::Logs, net::HttpResponse> read_otlp(const net::HttpRequest& request,
                                                       const ReadingOptions& options) {
  // Each line repeats the names of its resource, so the lines can be far larger than the body.
  auto logs =
      otlp::read_request(request.body, {.encoding = encoding_if(media_type_of(request) == kProtobufType),
                                        .wraps = options.unwraps,
                                        .largest = 4 * options.max_body});
  if (logs) return std::move(*logs);
  if (logs.error() == otlp::Failure::malformed) {
    return refused(400, "the body is not an ExportLogsServiceRequest of that Content-Type");
  }
  return refused(413, "the records are too many or too large", "send smaller batches");
}

std::expected<otlp::Logs, net::HttpResponse> read_text(net::HttpRequest& request) {
  std::string& body = request.body;
  if (body.starts_with("\xFF\xFE") || body.starts_with("\xFE\xFF")) {
    return refused(400, "the body is UTF-16", "send it as UTF-8");
  }
  const std::string_view text = without_prefix(body, kByteOrderMark);
  if (auto lines = json_batch_as_lines(text)) return otlp::Logs{.lines = std::move(*lines)};
  if (media_type_of(request) == kJsonType && begins_json_array(text)) {
    return refused(400, "the body is not a whole JSON array of objects or strings");
  }
  return otlp::Logs{.lines = std::move(body)};
}

}  // namespace

std::optional<net::HttpResponse> check_head(const net::HttpRequest& head) {
  const bool is_otlp = head.path == kOtlpPath;
  if (head.method != "POST" && (is_otlp || head.method != "PUT")) {
    net::HttpResponse response = net::HttpResponse::error(405, "logs are POSTed");
    response.headers.emplace_back("Allow", is_otlp ? "POST" : "POST, PUT");
    return response;
  }
  const std::string type = media_type_of(head);
  if (is_otlp && type != kProtobufType && type != kJsonType) {
    return net::HttpResponse::error(415, "OTLP's Content-Type is application/x-protobuf or application/json",
                                    "send plain lines to /v1/lines");
  }
  if (!is_otlp && (type.contains("msgpack") || type.contains("protobuf") || type.starts_with("multipart/"))) {
    return net::HttpResponse::error(
        415, "this path takes lines of text, or JSON",
        "give Fluent Bit `format json_lines`, and curl --data-binary; send OTLP to /v1/logs");
  }
  if (const std::string sender = named_sender(head); !sender.empty() && !is_sender_name(sender)) {
    return net::HttpResponse::error(
        400, "a sender's name is up to 255 bytes of UTF-8, with no control characters");
  }
  return std::nullopt;
}

std::expected<Received, net::HttpResponse> read_lines_in(net::HttpRequest request,
                                                         const ReadingOptions& options) {
  if (auto refusal = decompress_body(request, options.max_body)) return std::unexpected(std::move(*refusal));
  const auto logs = request.path == kOtlpPath ? read_otlp(request, options) : read_text(request);
  if (!logs) return std::unexpected(logs.error());
  if (trim(logs->lines).empty()) return Received{.rejected = logs->rejected};

  const std::string name = named_sender(request);
  const std::string sender = name.empty() ? options.client.to_string() : name;
  Upload upload = SentLines{.sender = sender, .lines = logs->lines}.as_upload();
  // A shipper can only be given a constant header, which must not make all its batches count as one. The
  // address is left out, because a retry may come from another.
  if (const std::string key = request.header("idempotency-key"); !key.empty()) {
    upload.key = SeenKey::of(
        fmt::format("{}\n{}\n{}\n{}", key, name, logs->lines.size(), checksum(logs->lines)), now());
  }
  return Received{.upload = std::move(upload), .rejected = logs->rejected};
}

Responses::Responses(const net::HttpRequest& head)
    : is_otlp_(head.path == kOtlpPath), is_protobuf_(is_otlp_ && media_type_of(head) == kProtobufType) {}

net::HttpResponse Responses::success(bool is_repeated, int64_t rejected) const {
  if (is_otlp_) {
    return {.body = otlp::success_body(rejected, encoding_if(is_protobuf_)),
            .type = is_protobuf_ ? kProtobufType : kJsonType};
  }
  Json::Members members{{"status", "ok"}};
  if (is_repeated) members.emplace_back("repeated", true);
  return {.body = Json::object(members).line()};
}

net::HttpResponse Responses::refusal(net::HttpResponse error) const {
  if (!is_otlp_) return error;
  simdjson::dom::parser parser;
  const auto members = parser.parse(error.body);
  std::string message;
  for (const char* key : {"error", "hint"}) {
    if (std::string_view text; members[key].get(text) == simdjson::SUCCESS) {
      message.append(message.empty() ? "" : "; ").append(text);
    }
  }
  error.body = otlp::status_body(message, encoding_if(is_protobuf_));
  error.type = is_protobuf_ ? kProtobufType : kJsonType;
  return error;
}

}  // namespace logsmelt::sources
