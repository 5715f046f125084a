#include "delta/checkpoint.h"

#include <arrow/array.h>
#include <arrow/builder.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/table_builder.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <simdjson.h>

#include <ranges>

#include "core/json.h"
#include "lake/parquet/arrow.h"

// Actions go to and from Arrow as JSON, so that only actions.cpp knows what their members mean.
namespace logsmelt::delta {
namespace {

using lake::check;
using lake::checked;

std::shared_ptr<arrow::Schema> checkpoint_schema() {
  const auto& text = arrow::utf8();
  const auto& number = arrow::int64();
  const auto& flag = arrow::boolean();
  const auto map = arrow::map(text, text);
  return arrow::schema(
      {{"txn", arrow::struct_({{"appId", text}, {"version", number}, {"lastUpdated", number}})},
       {"add", arrow::struct_({{"path", text},
                               {"partitionValues", map},
                               {"size", number},
                               {"modificationTime", number},
                               {"dataChange", flag},
                               {"stats", text},
                               {"tags", map}})},
       {"remove", arrow::struct_({{"path", text}, {"deletionTimestamp", number}, {"dataChange", flag}})},
       {"metaData", arrow::struct_({{"id", text},
                                    {"name", text},
                                    {"description", text},
                                    {"format", arrow::struct_({{"provider", text}, {"options", map}})},
                                    {"schemaString", text},
                                    {"partitionColumns", arrow::list(text)},
                                    {"createdTime", number},
                                    {"configuration", map}})},
       {"protocol",
        arrow::struct_({{"minReaderVersion", arrow::int32()}, {"minWriterVersion", arrow::int32()}})}});
}

arrow::Status append_value(arrow::ArrayBuilder& builder,
                           simdjson::simdjson_result<simdjson::dom::element> value) {
  if (value.error() != simdjson::SUCCESS) return builder.AppendNull();
  switch (builder.type()->id()) {
    case arrow::Type::STRUCT:
      for (int index = 0; index < builder.num_children(); ++index) {
        check(append_value(*builder.child(index), value[builder.type()->field(index)->name()]));
      }
      return static_cast<arrow::StructBuilder&>(builder).Append();
    case arrow::Type::MAP: {
      auto& map = static_cast<arrow::MapBuilder&>(builder);
      check(map.Append());
      for (const auto [key, item] : simdjson::dom::object(value)) {
        check(static_cast<arrow::StringBuilder*>(map.key_builder())->Append(key));
        check(append_value(*map.item_builder(), simdjson::dom::element(item)));
      }
      return arrow::Status::OK();
    }
    case arrow::Type::LIST: {
      auto& list = static_cast<arrow::ListBuilder&>(builder);
      check(list.Append());
      for (const auto item : value) check(append_value(*list.value_builder(), simdjson::dom::element(item)));
      return arrow::Status::OK();
    }
    case arrow::Type::BOOL:
      return static_cast<arrow::BooleanBuilder&>(builder).Append(value.get_bool().value());
    case arrow::Type::INT32:
      return static_cast<arrow::Int32Builder&>(builder).Append(
          static_cast<int32_t>(value.get_int64().value()));
    case arrow::Type::INT64:
      return static_cast<arrow::Int64Builder&>(builder).Append(value.get_int64().value());
    default:
      return static_cast<arrow::StringBuilder&>(builder).Append(value.get_string().value());
  }
}

// Other programs' checkpoints have more members. Those of other types become null.
Json value_at(const arrow::Array& array, int64_t row) {
  if (array.IsNull(row)) return {};
  Json::Members members;
  switch (array.type_id()) {
    case arrow::Type::STRUCT:
      for (int index = 0; const auto& child : static_cast<const arrow::StructArray&>(array).fields()) {
        members.emplace_back(array.type()->field(index++)->name(), value_at(*child, row));
      }
      return Json::object(members);
    case arrow::Type::MAP: {
      const auto& map = static_cast<const arrow::MapArray&>(array);
      for (int64_t item = map.value_offset(row); item < map.value_offset(row + 1); ++item) {
        members.emplace_back(checked(map.keys()->GetScalar(item))->ToString(), value_at(*map.items(), item));
      }
      return Json::object(members);
    }
    case arrow::Type::LIST: {
      const auto& list = static_cast<const arrow::ListArray&>(array);
      std::vector<Json> items;
      for (int64_t item = list.value_offset(row); item < list.value_offset(row + 1); ++item) {
        items.push_back(value_at(*list.values(), item));
      }
      return Json::array(items);
    }
    case arrow::Type::BOOL:
      return static_cast<const arrow::BooleanArray&>(array).Value(row);
    case arrow::Type::INT32:
      return static_cast<const arrow::Int32Array&>(array).Value(row);
    case arrow::Type::INT64:
      return static_cast<const arrow::Int64Array&>(array).Value(row);
    case arrow::Type::STRING:
      return static_cast<const arrow::StringArray&>(array).GetView(row);
    case arrow::Type::LARGE_STRING:
      return static_cast<const arrow::LargeStringArray&>(array).GetView(row);
    case arrow::Type::STRING_VIEW:
      return static_cast<const arrow::StringViewArray&>(array).GetView(row);
    default:
      return {};
  }
}

class CheckpointWriter {
 public:
  CheckpointWriter()
      : rows_(checked(arrow::RecordBatchBuilder::Make(checkpoint_schema(), pool_))),
        bytes_(checked(arrow::io::BufferOutputStream::Create(4096, pool_))),
        file_(checked(parquet::arrow::FileWriter::Open(*rows_->schema(), pool_, bytes_,
                                                       parquet::WriterProperties::Builder()
                                                           .memory_pool(pool_)
                                                           ->compression(arrow::Compression::SNAPPY)
                                                           ->build()))) {}

  void add(const Action& action) {
    constexpr int64_t kBatchRows = 4096;
    const auto line = parser_.parse(action_line(action));
    for (int index = 0; index < rows_->num_fields(); ++index) {
      check(append_value(*rows_->GetField(index), line[rows_->schema()->field(index)->name()]));
    }
    if (++actions_ % kBatchRows == 0) flush();
  }

  Checkpoint finish() {
    flush();
    check(file_->Close());
    return {.bytes = checked(bytes_->Finish())->ToString(), .actions = actions_};
  }

 private:
  void flush() { check(file_->WriteRecordBatch(*checked(rows_->Flush()))); }

  arrow::MemoryPool* pool_ = arrow::system_memory_pool();
  std::unique_ptr<arrow::RecordBatchBuilder> rows_;
  std::shared_ptr<arrow::io::BufferOutputStream> bytes_;
  std::unique_ptr<parquet::arrow::FileWriter> file_;
  simdjson::dom::parser parser_;
  int64_t actions_ = 0;
};

}  // namespace

Checkpoint write_checkpoint(const TableState& state) {
  CheckpointWriter writer;
  writer.add(state.protocol);
  writer.add(state.metadata);
  for (const Transaction& transaction : std::views::values(state.transactions)) writer.add(transaction);
  for (const AddFile& file : std::views::values(state.files)) writer.add(file);
  for (const RemoveFile& file : std::views::values(state.removed)) writer.add(file);
  return writer.finish();
}

void read_checkpoint(std::string bytes, TableState& state) {
  parquet::ArrowReaderProperties properties(false);
  properties.set_pre_buffer(false);
  properties.set_batch_size(4096);
  parquet::arrow::FileReaderBuilder builder;
  check(builder.Open(std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(std::move(bytes)))));
  const auto file =
      checked(builder.memory_pool(arrow::system_memory_pool())->properties(properties)->Build());
  const auto batches = checked(file->GetRecordBatchReader());
  while (const auto batch = checked(batches->Next())) {
    const auto rows = checked(batch->ToStructArray());
    std::string lines;
    for (int64_t row = 0; row < rows->length(); ++row) lines += value_at(*rows, row).line();
    for (Action& action : parse_actions(lines)) state.apply(std::move(action));
  }
}

}  // namespace logsmelt::delta
