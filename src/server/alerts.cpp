#include "server/alerts.h"

#include <algorithm>
#include <ranges>

#include "alerts/state/store.h"
#include "core/json.h"

namespace logsmelt::server {
namespace {

Json instant_or_null(Millis time) {
  return time == 0 ? Json() : Json(format_instant(time));
}

Json::Members item_members(const std::string& key, const alerts::Text& text) {
  return {{"key", Json::null_if_empty(key)}, {"text", text.en}, {"text_zh", text.zh}};
}

std::string_view alert_status(const alerts::AlertState& alert) {
  const auto groups = std::views::values(alert.groups);
  if (!alert.error.empty()) return "error";
  if (std::ranges::any_of(groups, &alerts::Group::is_firing)) return "firing";
  if (alert.is_waiting || alert.checked_at == 0) return "waiting";
  if (std::ranges::any_of(groups, [](const alerts::Group& group) { return group.since > 0; })) {
    return "pending";
  }
  return alert.has_data ? "ok" : "no_data";
}

Json describe_alert(const alerts::AlertState& alert) {
  std::vector<Json> firing;
  for (const auto& [key, group] : alert.groups) {
    if (!group.is_firing) continue;
    Json::Members members = item_members(key, group.text);
    members.emplace_back("since", format_instant(group.since));
    firing.push_back(Json::object(members));
  }
  return Json::object({{"name", alert.name},
                       {"file", alert.file},
                       {"condition", alert.condition},
                       {"by", Json::null_if_empty(alert.by)},
                       {"notify", Json::array(alert.notify)},
                       {"state", alert_status(alert)},
                       {"checked_at", instant_or_null(alert.checked_at)},
                       {"error", Json::null_if_empty(alert.error)},
                       {"firing", Json::array(firing)}});
}

Json describe_outbox(const alerts::Outbox& outbox) {
  return Json::object({{"name", outbox.webhook},
                       {"file", outbox.file},
                       {"service", outbox.service},
                       {"waiting", outbox.events.size()},
                       {"dropped", outbox.dropped},
                       {"sent_at", instant_or_null(outbox.sent_at)},
                       {"error", Json::null_if_empty(outbox.error)}});
}

Json describe_event(const alerts::Event& event) {
  std::vector<Json> items;
  items.reserve(event.items.size());
  for (const alerts::Item& item : event.items) {
    items.push_back(Json::object(item_members(item.key, item.text)));
  }
  return Json::object({{"id", event.id},
                       {"time", format_instant(event.time)},
                       {"alert", event.alert},
                       {"status", event.status},
                       {"items", Json::array(items)},
                       {"more", event.more}});
}

}  // namespace

std::string describe_alerts(const Path& lake) {
  const Millis time = now();
  alerts::State state = alerts::StateStore::read(lake);
  std::erase_if(state.alerts, [&](const alerts::AlertState& alert) { return alert.is_forgotten(time); });
  const auto list = [](auto&& all, auto describe) {
    return Json::array(std::vector<Json>(std::from_range, all | std::views::transform(describe)),
                       Json::Style::lines);
  };
  return Json::object({{"now", format_instant(time)},
                       {"alerts", list(state.alerts, describe_alert)},
                       {"webhooks", list(state.outboxes, describe_outbox)},
                       {"history", list(state.history | std::views::reverse, describe_event)}})
      .line();
}

}  // namespace logsmelt::server
