#include "sources/receive/protocols/otlp_decoding.h"

#include <absl/log/globals.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/json/json.h>

#include <algorithm>
#include <memory>

#include "core/error.h"
#include "core/text.h"
#include "core/unicode.h"

namespace logsmelt::sources::otlp {
namespace {

namespace pb = google::protobuf;

// Copies a file of message types to the pool, with bytes in place of every string.
void add_with_bytes(const pb::FileDescriptor& file, pb::DescriptorPool& pool) {
  if (pool.FindFileByName(file.name()) != nullptr) return;
  for (int index = 0; index < file.dependency_count(); ++index) add_with_bytes(*file.dependency(index), pool);
  pb::FileDescriptorProto copy;
  file.CopyTo(&copy);
  for (pb::DescriptorProto& type : *copy.mutable_message_type()) {
    for (pb::FieldDescriptorProto& field : *type.mutable_field()) {
      if (field.type() == pb::FieldDescriptorProto::TYPE_STRING)
        field.set_type(pb::FieldDescriptorProto::TYPE_BYTES);
    }
  }
  ensure(pool.BuildFile(copy) != nullptr);
}

// An AnyValue's text moves to its field for bytes. Any other is only a name, and is dropped.
void repair_strings(pb::Message& message) {
  const pb::Reflection& access = *message.GetReflection();
  std::vector<const pb::FieldDescriptor*> fields;
  access.ListFields(message, &fields);
  for (const pb::FieldDescriptor* field : fields) {
    if (field->message_type() != nullptr && field->is_repeated()) {
      for (int index = 0; index < access.FieldSize(message, field); ++index) {
        repair_strings(*access.MutableRepeatedMessage(&message, field, index));
      }
    } else if (field->message_type() != nullptr) {
      repair_strings(*access.MutableMessage(&message, field));
    } else if (field->type() == pb::FieldDescriptor::TYPE_BYTES && !field->is_repeated()) {
      std::string text = access.GetString(message, field);
      if (is_utf8(text)) continue;
      access.ClearField(&message, field);
      if (const pb::FieldDescriptor* bytes = message.GetDescriptor()->FindFieldByName("bytes_value")) {
        access.SetString(&message, bytes, std::move(text));
      }
    }
  }
}

bool decode_with_repair(std::string_view body, pb::Message& request) {
  pb::DescriptorPool pool;
  add_with_bytes(*request.GetDescriptor()->file(), pool);
  pb::DynamicMessageFactory factory(&pool);
  const std::unique_ptr<pb::Message> lenient(
      factory.GetPrototype(pool.FindMessageTypeByName(request.GetDescriptor()->full_name()))->New());
  if (!lenient->ParseFromString(body)) return false;
  repair_strings(*lenient);
  return request.ParseFromString(lenient->SerializeAsString());
}

// In a JSON string, a byte that is not UTF-8 becomes the text \xNN, as it does in a table.
std::string json_as_utf8(std::string_view json) {
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  std::string repaired;
  std::string run;
  while (!json.empty()) {
    const auto* const begin = std::ranges::find_if_not(json, is_ascii);
    const auto* const end = std::find_if(begin, json.end(), is_ascii);
    run.clear();
    append_as_utf8({begin, end}, run);
    repaired.append(json.begin(), begin).append(replace_all(run, {{"\\", "\\\\"}}));
    json = {end, json.end()};
  }
  return repaired;
}

}  // namespace

bool decode(std::string_view body, Encoding encoding, pb::Message& request) {
  // Or protobuf would print a message for each bad string.
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
  if (encoding == Encoding::protobuf)
    return request.ParseFromString(body) || decode_with_repair(body, request);
  // OTLP writes trace and span IDs in hex, where protobuf expects base64. They decode all the same, to other
  // bytes, and are not used.
  pb::json::ParseOptions options;
  options.ignore_unknown_fields = true;
  if (is_utf8(body)) return pb::json::JsonStringToMessage(body, &request, options).ok();
  return pb::json::JsonStringToMessage(json_as_utf8(body), &request, options).ok();
}

}  // namespace logsmelt::sources::otlp
