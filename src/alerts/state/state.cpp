#include "alerts/state/state.h"

#include <simdjson.h>

#include <algorithm>

#include "core/error.h"
#include "core/json.h"

namespace logsmelt::alerts {
namespace {

constexpr size_t kHistoryLength = 50;
constexpr size_t kOutboxLength = 200;

template <typename Value>
concept StoredMap = requires { typename Value::mapped_type; };
template <typename Value>
concept StoredList = std::same_as<Value, std::vector<typename Value::value_type>>;

template <typename Value>
Json to_json(const Value& value) {
  if constexpr (std::integral<Value> || std::same_as<Value, std::string>) {
    return value;
  } else if constexpr (StoredList<Value>) {
    std::vector<Json> items;
    items.reserve(value.size());
    for (const auto& item : value) items.push_back(to_json(item));
    return Json::array(items, Json::Style::compact);
  } else {
    Json::Members members;
    const auto add = [&](std::string_view name, const auto& member) {
      members.emplace_back(name, to_json(member));
    };
    if constexpr (StoredMap<Value>) {
      for (const auto& [name, member] : value) add(name, member);
    } else {
      value.fields(add);
    }
    return Json::object(members, Json::Style::compact);
  }
}

// A member that is missing keeps its default, so a later version can add members.
template <typename Value>
void from_json(simdjson::dom::element json, Value& value) {
  if constexpr (std::same_as<Value, bool>) {
    value = json.get_bool().value();
  } else if constexpr (std::integral<Value>) {
    // Within these bounds, no sum or difference of two values overflows.
    value = std::clamp<int64_t>(json.get_int64().value(), 0, int64_t{1} << 47);
  } else if constexpr (std::same_as<Value, std::string>) {
    value = json.get_string().value();
  } else if constexpr (StoredList<Value>) {
    for (const simdjson::dom::element item : simdjson::dom::array(json)) {
      from_json(item, value.emplace_back());
    }
  } else if constexpr (StoredMap<Value>) {
    for (const auto& [name, member] : simdjson::dom::object(json)) {
      from_json(member, value[std::string(name)]);
    }
  } else {
    value.fields([object = simdjson::dom::object(json)](std::string_view name, auto& member) {
      if (const auto found = object[name]; found.error() == simdjson::SUCCESS) {
        from_json(found.value_unsafe(), member);
      }
    });
  }
}

// Returns whether it had the value.
template <typename Value>
bool erase_from(Value& value, const State::Finder& find) {
  bool is_found = false;  // NOLINT(misc-const-correctness): only for a number
  if constexpr (std::same_as<Value, std::string>) {
    for (; const auto place = find(value); is_found = true) value.replace(place->first, place->second, "***");
  } else if constexpr (StoredList<Value>) {
    for (auto& item : value) is_found |= erase_from(item, find);
  } else if constexpr (StoredMap<Value>) {
    for (auto entry = value.begin(); entry != value.end();) {
      // The one group of an alert without `by` stays, or the alert would fire again.
      const bool has_value = erase_from(entry->second, find) || find(entry->first);
      entry = has_value && !entry->first.empty() ? value.erase(entry) : std::next(entry);
      is_found |= has_value;
    }
  } else if constexpr (!std::integral<Value>) {
    value.fields([&](std::string_view /*name*/, auto& member) { is_found |= erase_from(member, find); });
  }
  return is_found;
}

}  // namespace

void Outbox::drop_first() {
  events.erase(events.begin());
  refusals = 0;
  ++dropped;
}

Outbox* State::outbox(std::string_view file, std::string_view webhook) {
  const auto found = std::ranges::find_if(
      outboxes, [&](const Outbox& each) { return each.file == file && each.webhook == webhook; });
  return found == outboxes.end() ? nullptr : &*found;
}

void State::add(const Event& event, std::string_view file, const std::vector<std::string>& webhooks) {
  history.push_back(event);
  if (history.size() > kHistoryLength) history.erase(history.begin());
  for (Outbox& each : outboxes) {
    if (each.file != file || !std::ranges::contains(webhooks, each.webhook)) continue;
    each.events.push_back(event);
    if (each.events.size() > kOutboxLength) each.drop_first();
  }
}

std::string State::encode() const {
  return to_json(*this).line();
}

State State::decode(const std::string& text) try {
  simdjson::dom::parser parser;
  State state;
  from_json(parser.parse(text).value(), state);
  return state;
} catch (const simdjson::simdjson_error&) {
  throw failure("the state of the alerts is damaged");
}

void State::erase(const Finder& find) {
  erase_from(*this, find);
}

}  // namespace logsmelt::alerts
