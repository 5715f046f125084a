#include "sources/receive/protocols/otlp_decoding.h"

#include <absl/log/globals.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/json/json.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "core/unicode.h"

namespace logsmelt::sources::otlp {
namespace {

namespace pb = google::protobuf;

// An empty record takes two bytes in a request, and fifty times that in memory. So this input ends early if
// the arena grows too large.
class BoundedInput final : public pb::io::ZeroCopyInputStream {
 public:
  BoundedInput(std::string_view bytes, const pb::Arena& arena, size_t memory)
      : input_(bytes.data(), static_cast<int>(bytes.size()), kStep), arena_(arena), memory_(memory) {}

  bool Next(const void** data, int* size) override {
    return arena_.SpaceAllocated() <= memory_ && input_.Next(data, size);
  }
  void BackUp(int count) override { input_.BackUp(count); }
  bool Skip(int count) override { return input_.Skip(count); }
  [[nodiscard]] int64_t ByteCount() const override { return input_.ByteCount(); }

 private:
  static constexpr int kStep = 64 << 10;

  pb::io::ArrayInputStream input_;
  const pb::Arena& arena_;
  size_t memory_;
};

std::optional<Failure> parse_within(size_t memory, std::string_view body, Encoding encoding,
                                    pb::Message& message) {
  const pb::Arena& arena = *message.GetArena();
  BoundedInput input(body, arena, memory);
  // OTLP writes trace and span IDs in hex, where protobuf expects base64. They decode all the same, to other
  // bytes, and are not used.
  pb::json::ParseOptions options;
  options.ignore_unknown_fields = true;
  const bool is_parsed = encoding == Encoding::json
                             ? pb::json::JsonStreamToMessage(&input, &message, options).ok()
                             : message.ParseFromZeroCopyStream(&input);
  if (arena.SpaceAllocated() > memory) return Failure::too_large;
  return is_parsed ? std::nullopt : std::optional(Failure::malformed);
}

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

std::optional<Failure> decode_with_repair(std::string_view body, size_t memory, pb::Message& request) {
  pb::DescriptorPool pool;
  add_with_bytes(*request.GetDescriptor()->file(), pool);
  pb::DynamicMessageFactory factory(&pool);
  pb::Arena arena;
  pb::Message& lenient =
      *factory.GetPrototype(pool.FindMessageTypeByName(request.GetDescriptor()->full_name()))->New(&arena);
  if (const auto failure = parse_within(memory, body, Encoding::protobuf, lenient)) return failure;
  repair_strings(lenient);
  return parse_within(memory, lenient.SerializeAsString(), Encoding::protobuf, request);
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

std::optional<Failure> decode(std::string_view body, Encoding encoding, size_t memory, pb::Message& request) {
  // Or protobuf would print a message for each bad string.
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
  if (encoding == Encoding::json && !is_utf8(body))
    return parse_within(memory, json_as_utf8(body), encoding, request);
  const auto failure = parse_within(memory, body, encoding, request);
  return encoding == Encoding::protobuf && failure == Failure::malformed
             ? decode_with_repair(body, memory, request)
             : failure;
}

}  // namespace logsmelt::sources::otlp
