#include "delta/actions.h"

#include <fmt/format.h>
#include <simdjson.h>

#include "core/error.h"
#include "core/json.h"
#include "core/text.h"

namespace logsmelt::delta {
namespace {

using Element = simdjson::dom::element;
constexpr Json::Style kCompact = Json::Style::compact;

Json compact(const Json::Members& members) {
  return Json::object(members, kCompact);
}

// Null members are left out.
Json action_json(const char* kind, Json::Members members) {
  std::erase_if(members, [](const auto& member) { return member.second.text() == "null"; });
  return compact({{kind, compact(members)}});
}

Json to_json(const Protocol& protocol) {
  return action_json("protocol",
                     {{"minReaderVersion", protocol.reader}, {"minWriterVersion", protocol.writer}});
}

Json to_json(const Metadata& metadata) {
  return action_json("metaData", {{"id", metadata.id},
                                  {"name", Json::null_if_empty(metadata.name)},
                                  {"description", Json::null_if_empty(metadata.description)},
                                  {"format", Json::raw(R"({"provider":"parquet","options":{}})")},
                                  {"schemaString", metadata.schema},
                                  {"partitionColumns", Json::array(metadata.partition_columns, kCompact)},
                                  {"createdTime", metadata.created},
                                  {"configuration", Json::object(metadata.properties, kCompact)}});
}

Json to_json(const AddFile& file) {
  return action_json("add", {{"path", file.path},
                             {"partitionValues", Json::object(file.partition, kCompact)},
                             {"size", file.size},
                             {"modificationTime", file.modified},
                             {"dataChange", file.changes_data},
                             {"stats", Json::null_if_empty(file.stats)},
                             {"tags", file.tags.empty() ? Json() : Json::object(file.tags, kCompact)}});
}

Json to_json(const RemoveFile& file) {
  Json::Members members{
      {"path", file.path}, {"deletionTimestamp", file.time}, {"dataChange", file.changes_data}};
  if (file.partition) {
    members.append_range(Json::Members{{"extendedFileMetadata", true},
                                       {"partitionValues", Json::object(*file.partition, kCompact)},
                                       {"size", file.size}});
  }
  return action_json("remove", members);
}

Json to_json(const Transaction& transaction) {
  return action_json(
      "txn",
      {{"appId", transaction.app}, {"version", transaction.version}, {"lastUpdated", transaction.updated}});
}

Json to_json(const CommitInfo& info) {
  return action_json("commitInfo", {{"timestamp", now()},
                                    {"operation", info.operation},
                                    {"operationParameters", Json::object(info.parameters, kCompact)},
                                    {"engineInfo", "logsmelt"}});
}

// Nothing if it is missing or null.
template <typename T>
std::optional<T> optional_member(Element object, std::string_view name) {
  T value{};
  return object[name].get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

std::string text_member(Element object, std::string_view name) {
  return std::string(optional_member<std::string_view>(object, name).value_or(""));
}

// A null partition value and an empty one mean the same.
TextMap map_member(Element object, std::string_view name) {
  TextMap map;
  if (const auto members = optional_member<simdjson::dom::object>(object, name)) {
    for (const auto [key, value] : *members) map.emplace(key, value.is_null() ? "" : std::string_view(value));
  }
  return map;
}

Metadata parse_metadata(Element body) {
  Metadata metadata{.id = std::string(std::string_view(body["id"])),
                    .name = text_member(body, "name"),
                    .description = text_member(body, "description"),
                    .schema = std::string(std::string_view(body["schemaString"])),
                    .created = optional_member<int64_t>(body, "createdTime").value_or(0),
                    .properties = map_member(body, "configuration")};
  for (const std::string_view column : body["partitionColumns"]) {
    metadata.partition_columns.emplace_back(column);
  }
  return metadata;
}

std::optional<Action> parse_action(std::string_view kind, Element body) {
  if (body.is_null()) return std::nullopt;
  if (kind == "protocol") {
    return Protocol{.reader = body["minReaderVersion"], .writer = body["minWriterVersion"]};
  }
  if (kind == "metaData") return parse_metadata(body);
  if (kind == "add") {
    return AddFile{.path = std::string(std::string_view(body["path"])),
                   .partition = map_member(body, "partitionValues"),
                   .size = body["size"],
                   .modified = body["modificationTime"],
                   .stats = text_member(body, "stats"),
                   .tags = map_member(body, "tags")};
  }
  if (kind == "remove") {
    return RemoveFile{.path = std::string(std::string_view(body["path"])),
                      .time = optional_member<int64_t>(body, "deletionTimestamp").value_or(0)};
  }
  if (kind == "txn") {
    return Transaction{.app = std::string(std::string_view(body["appId"])),
                       .version = body["version"],
                       .updated = optional_member<int64_t>(body, "lastUpdated")};
  }
  return std::nullopt;
}

}  // namespace

int64_t AddFile::rows() const {
  simdjson::dom::parser parser;
  int64_t count = 0;
  return parser.parse(stats)["numRecords"].get(count) == simdjson::SUCCESS ? count : 0;
}

std::string action_line(const Action& action) {
  return std::visit([](const auto& body) { return to_json(body).line(); }, action);
}

std::vector<Action> parse_actions(std::string_view lines) try {
  simdjson::dom::parser parser;
  std::vector<Action> actions;
  for (const std::string_view line : split(lines, '\n')) {
    if (trim(line).empty()) continue;
    const simdjson::dom::object members = parser.parse(line.data(), line.size());
    for (const auto [kind, body] : members) {
      if (auto action = parse_action(kind, body)) actions.push_back(std::move(*action));
    }
  }
  return actions;
} catch (const simdjson::simdjson_error& error) {
  throw failure(fmt::format("it is not a list of Delta actions ({})", error.what()));
}

std::string file_stats(int64_t rows, const std::string& column, TimeSpan span) {
  return compact({{"numRecords", rows},
                  {"minValues", compact({{column, format_instant(span.from)}})},
                  {"maxValues", compact({{column, format_instant(span.until - 1)}})},
                  {"nullCount", compact({{column, 0}})}})
      .text();
}

}  // namespace logsmelt::delta
