#include "delta/metadata.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "core/error.h"
#include "core/json.h"
#include "core/random_id.h"
#include "core/text.h"

namespace logsmelt::delta {
namespace {

constexpr const char* kFileRetention = "delta.deletedFileRetentionDuration";
constexpr const char* kLogRetention = "delta.logRetentionDuration";
constexpr auto kUnits = std::to_array<std::pair<std::string_view, Millis>>({{"week", 7 * kMillisPerDay},
                                                                            {"day", kMillisPerDay},
                                                                            {"hour", 3'600'000},
                                                                            {"minute", 60'000},
                                                                            {"second", 1000}});

Json delta_type(Type type) {
  constexpr std::array kNames{
      R"("boolean")",
      R"("integer")",
      R"("long")",
      R"("double")",
      R"("timestamp")",
      R"("string")",
      R"({"type":"array","elementType":"string","containsNull":true})",
      R"({"type":"map","keyType":"string","valueType":"string","valueContainsNull":true})"};
  return Json::raw(kNames.at(std::to_underlying(type)));
}

// "long" or "array". It leaves out the details, which programs write in different orders.
std::string kind_of(simdjson::dom::element type) {
  return std::string(type.is_string() ? std::string_view(type) : std::string_view(type["type"]));
}

struct StoredField {
  std::string name;
  std::string kind;
  std::string json;
};

std::vector<StoredField> fields_of(const Metadata& metadata) try {
  simdjson::dom::parser parser;
  std::vector<StoredField> fields;
  for (const simdjson::dom::element field : parser.parse(metadata.schema)["fields"]) {
    fields.push_back({.name = lower_case(std::string_view(field["name"])),
                      .kind = kind_of(field["type"]),
                      .json = simdjson::minify(field)});
  }
  return fields;
} catch (const simdjson::simdjson_error&) {
  throw failure("the table's schema cannot be read");
}

std::string schema_of(const std::vector<std::string>& fields) {
  return fmt::format(R"({{"type":"struct","fields":[{}]}})", join(fields, ","));
}

std::string random_uuid() {
  return fmt::format("{}-{}-4{}-8{}-{}", random_id(8), random_id(4), random_id(3), random_id(3),
                     random_id(12));
}

// As in "interval 7 days". A guess could delete too soon, so other forms are an error.
Millis interval_of(const Metadata& metadata, const char* property, Millis otherwise) {
  const auto found = metadata.properties.find(property);
  if (found == metadata.properties.end()) return otherwise;
  const std::string text = lower_case(trim(found->second));
  const std::vector<std::string_view> words = split(without_prefix(text, "interval "), ' ');
  const auto count = words.size() == 2 && words[0].size() < 10 ? parse_digits(words[0]) : std::nullopt;
  for (const auto& [unit, length] : kUnits) {
    if (count && words[1].starts_with(unit)) return *count * length;
  }
  throw failure(fmt::format("the table's property {} must look like `interval 7 days`", property));
}

}  // namespace

Metadata new_metadata(std::string name, std::vector<std::string> partition_columns) {
  return {.id = random_uuid(),
          .name = std::move(name),
          .schema = schema_of({}),
          .partition_columns = std::move(partition_columns),
          .created = now(),
          .properties = {{kFileRetention, "interval 1 days"}, {kLogRetention, "interval 7 days"}}};
}

void add_columns(Metadata& metadata, std::span<const Field> fields) {
  const std::vector<StoredField> stored = fields_of(metadata);
  std::vector<std::string> all(std::from_range, stored | std::views::transform(&StoredField::json));
  simdjson::dom::parser parser;
  for (const Field& field : fields) {
    const Json type = delta_type(field.type);
    const auto found = std::ranges::find(stored, lower_case(field.name), &StoredField::name);
    if (found == stored.end()) {
      all.push_back(
          Json::object(
              {{"name", field.name}, {"type", type}, {"nullable", true}, {"metadata", Json::raw("{}")}},
              Json::Style::compact)
              .text());
    } else if (const std::string kind = kind_of(parser.parse(type.text())); kind != found->kind) {
      throw failure(fmt::format("its column `{}` has the type {}, but the lake's has {}", field.name,
                                found->kind, kind))
          .hint("lakes that share a table must give a column the same type");
    }
  }
  if (all.size() > stored.size()) metadata.schema = schema_of(all);
}

std::string unsupported_feature(const TableState& table) {
  if (table.protocol.reader > Protocol().reader || table.protocol.writer > Protocol().writer) {
    return fmt::format("it needs Delta's writer version {}, and logsmelt writes version {}",
                       table.protocol.writer, Protocol().writer);
  }
  const auto append_only = table.metadata.properties.find("delta.appendOnly");
  if (append_only != table.metadata.properties.end() && lower_case(append_only->second) == "true") {
    return "it is append-only, and merges replace files";
  }
  const auto is_constrained = [](const StoredField& field) {
    return field.json.contains("delta.invariants") || field.json.contains(R"("nullable":false)");
  };
  if (table.exists() && std::ranges::any_of(fields_of(table.metadata), is_constrained)) {
    return "a column has a constraint, which logsmelt does not check";
  }
  return "";
}

Millis file_retention(const Metadata& metadata) {
  return interval_of(metadata, kFileRetention, 7 * kMillisPerDay);
}

void set_file_retention(Metadata& metadata, Millis time) {
  const auto* const unit = std::ranges::find_if(kUnits.begin() + 1, kUnits.end() - 1,
                                                [&](const auto& each) { return time % each.second == 0; });
  metadata.properties[kFileRetention] = fmt::format("interval {} {}s", time / unit->second, unit->first);
}

Millis log_retention(const Metadata& metadata) {
  return interval_of(metadata, kLogRetention, 30 * kMillisPerDay);
}

}  // namespace logsmelt::delta
