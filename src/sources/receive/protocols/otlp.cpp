#include "sources/receive/protocols/otlp.h"

#include <google/protobuf/unknown_field_set.h>
#include <opentelemetry/proto/collector/logs/v1/logs_service.pb.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/json.h"
#include "core/text.h"
#include "engine/unwrap/json_text.h"
#include "sources/receive/protocols/otlp_decoding.h"

namespace logsmelt::sources::otlp {
namespace {

namespace service = opentelemetry::proto::collector::logs::v1;
using opentelemetry::proto::common::v1::AnyValue;
using opentelemetry::proto::common::v1::KeyValue;
using opentelemetry::proto::logs::v1::LogRecord;
using Attributes = google::protobuf::RepeatedPtrField<KeyValue>;

// The attributes that say where a line was written, and the keys under which an envelope has them.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kOriginKeys{{
    {"host.name", "host.name"},
    {"container.name", "container.name"},
    {"k8s.node.name", "kubernetes.node.name"},
    {"k8s.namespace.name", "kubernetes.namespace"},
    {"k8s.pod.name", "kubernetes.pod.name"},
    {"k8s.container.name", "kubernetes.container.name"},
    {"log.file.path", "file"},
}};

void append_quoted(std::string_view bytes, std::string& out) {
  out.append("\"").append(engine::unwrap::encode_string(bytes)) += '"';
}

void append_value(const AnyValue& value, std::string& out);

void append_object(const Attributes& members, std::string& out) {
  out += '{';
  for (const KeyValue& member : members) {
    if (!out.ends_with('{')) out += ',';
    append_quoted(member.key(), out);
    out += ':';
    append_value(member.value(), out);
  }
  out += '}';
}

void append_value(const AnyValue& value, std::string& out) {
  switch (value.value_case()) {
    case AnyValue::kStringValue:
      append_quoted(value.string_value(), out);
      break;
    case AnyValue::kBytesValue:
      append_quoted(value.bytes_value(), out);
      break;
    case AnyValue::kBoolValue:
      out += Json(value.bool_value()).text();
      break;
    case AnyValue::kIntValue:
      out += Json(value.int_value()).text();
      break;
    case AnyValue::kDoubleValue:
      out += Json(value.double_value()).text();
      break;
    case AnyValue::kKvlistValue:
      append_object(value.kvlist_value().values(), out);
      break;
    case AnyValue::kArrayValue:
      out += '[';
      for (const AnyValue& item : value.array_value().values()) {
        if (!out.ends_with('[')) out += ',';
        append_value(item, out);
      }
      out += ']';
      break;
    default:
      out += "null";
  }
}

void append_origin(const Attributes& attributes, std::string& out) {
  for (const KeyValue& attribute : attributes) {
    const auto* const known = std::ranges::find(kOriginKeys, std::string_view(attribute.key()),
                                                [](const auto& keys) { return keys.first; });
    if (known == kOriginKeys.end() || !attribute.value().has_string_value()) continue;
    out.append(",\"").append(known->second).append("\":");
    append_quoted(attribute.value().string_value(), out);
  }
}

// False if the record holds no line. One with no body may have a request's fields as its attributes.
bool append_record(const LogRecord& record, std::string_view origin, bool wraps, std::string& out) {
  const AnyValue& body = record.body();
  const bool is_text = body.has_string_value() || body.has_bytes_value();
  const bool has_only_attributes =
      body.value_case() == AnyValue::VALUE_NOT_SET && !record.attributes().empty();
  if (!is_text && !body.has_kvlist_value() && !has_only_attributes) return false;
  if (wraps) out += R"({"message":)";
  if (!is_text) {
    append_object(has_only_attributes ? record.attributes() : body.kvlist_value().values(), out);
  } else if (wraps) {
    append_value(body, out);
  } else {
    out += body.has_string_value() ? body.string_value() : body.bytes_value();
  }
  if (wraps) {
    append_origin(record.attributes(), out);
    out.append(origin).append(R"(,"source_type":"otlp"})");
  }
  if (!out.ends_with('\n')) out += '\n';
  return true;
}

}  // namespace

std::expected<Logs, Failure> read_request(std::string_view body, const Options& options) {
  google::protobuf::Arena arena;
  auto& request = *google::protobuf::Arena::Create<service::ExportLogsServiceRequest>(&arena);
  constexpr size_t kLeastMemory = size_t{1} << 20;
  const size_t memory = std::max(kLeastMemory, options.largest);
  if (const auto failure = body.empty() ? std::nullopt : decode(body, options.encoding, memory, request)) {
    return std::unexpected(*failure);
  }
  Logs logs;
  for (const auto& of_resource : request.resource_logs()) {
    std::string origin;
    append_origin(of_resource.resource().attributes(), origin);
    for (const auto& of_scope : of_resource.scope_logs()) {
      for (const LogRecord& record : of_scope.log_records()) {
        if (!append_record(record, origin, options.wraps, logs.lines)) ++logs.rejected;
        if (logs.lines.size() > options.largest) return std::unexpected(Failure::too_large);
      }
    }
  }
  return logs;
}

std::string success_body(int64_t rejected, Encoding encoding) {
  if (rejected == 0) return encoding == Encoding::json ? "{}" : "";
  const std::string why = "a record's body must be a string, bytes or a map";
  if (encoding == Encoding::json) {
    const Json partial =
        Json::object({{"rejectedLogRecords", std::to_string(rejected)}, {"errorMessage", why}});
    return Json::object({{"partialSuccess", partial}}).text();
  }
  service::ExportLogsServiceResponse response;
  response.mutable_partial_success()->set_rejected_log_records(rejected);
  response.mutable_partial_success()->set_error_message(why);
  return response.SerializeAsString();
}

std::string status_body(std::string_view message, Encoding encoding) {
  if (encoding == Encoding::json) return Json::object({{"message", message}}).text();
  constexpr int kMessageField = 2;
  google::protobuf::UnknownFieldSet status;
  status.AddLengthDelimited(kMessageField, message);
  std::string body;
  ensure(status.SerializeToString(&body));
  return body;
}

}  // namespace logsmelt::sources::otlp
