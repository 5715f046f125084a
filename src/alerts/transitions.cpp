#include "alerts/transitions.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "alerts/wording.h"
#include "core/checksum.h"
#include "core/text.h"

namespace logsmelt::alerts {
namespace {

constexpr Millis kLongestWait = 3 * kMillisPerDay;  // of a message, for its webhook

// A retired host would otherwise fire for ever. The silence of a whole site is never forgotten.
bool has_expired(const Alert& alert, const std::string& key, const Group& group, Millis time) {
  if (!alert.watches_silence()) return time - group.seen_at > kMillisPerDay + alert.window;
  return !key.empty() && time - group.seen_at > (7 * kMillisPerDay) + alert.window;
}

Item resolved_item(Item item, Millis lasted) {
  const Text time = duration_text(lasted);
  item.text.en += "; it lasted " + time.en;
  item.text.zh += "；持续了 " + time.zh;
  return item;
}

struct Changes {
  std::vector<Item> firing{};
  std::vector<Item> resolved{};
  std::vector<Item> closed{};
};

void close_expired(const Alert& alert, AlertState& state, Millis time, Changes& changes) {
  for (auto& [key, group] : state.groups) {
    if (!has_expired(alert, key, group, time)) continue;
    if (group.is_firing) {
      changes.closed.push_back({.key = key,
                                .text = {.en = "it has no data any more, and is no longer watched",
                                         .zh = "已没有数据，不再监控"}});
    }
    group = {.seen_at = group.seen_at, .samples = std::move(group.samples)};
  }
}

void apply_reading(const Alert& alert, const Reading& reading, Group& group, Millis time, Changes& changes) {
  group.text = reading.item.text;
  if (reading.holds) {
    if (group.since == 0) group.since = time;
    group.held_at = time;
    if (group.is_firing || time - group.since < alert.fire_after) return;
    group.is_firing = true;
    changes.firing.push_back(reading.item);
  } else if (!group.is_firing) {
    group.since = 0;
  } else if (time - group.held_at >= alert.resolve_after) {
    // It ended between the last evaluation in which it held and the next.
    changes.resolved.push_back(
        resolved_item(reading.item, std::min(group.held_at + alert.every, time) - group.since));
    group.is_firing = false;
    group.since = 0;
  }
}

std::string selection_of(const Alert& alert) {
  return fmt::format(
      "{:08x}", checksum(fmt::format("{}\n{}\n{}\n{}", alert.sql, alert.table, alert.where, alert.logs)));
}

// Only then do its groups mean the same.
bool has_same_groups(const Alert& alert, const AlertState& state) {
  return state.condition == alert.condition_name() && state.by == join(alert.by, ", ");
}

AlertState* find_renamed(const Alert& alert, const AlertFile& file, State& state) {
  const auto found = std::ranges::find_if(state.alerts, [&](const AlertState& each) {
    return each.file == file.path && has_same_groups(alert, each) && each.selection == selection_of(alert) &&
           !std::ranges::contains(file.settings.alerts, each.name, &Alert::name);
  });
  return found == state.alerts.end() ? nullptr : &*found;
}

// What was learned from other rows no longer counts. A firing group that has no rows now is closed.
void change_selection(AlertState& state, Millis time) {
  std::erase_if(state.groups, [](const auto& entry) { return !entry.second.is_firing; });
  for (auto& [key, group] : state.groups) {
    if (!key.empty()) group.seen_at = 0;
    group.samples.clear();
  }
  state.created_at = state.new_since = time;
  state.checked_at = 0;
  state.error.clear();
}

void apply_alert(const Alert& alert, const AlertFile& file, State& state, bool is_new_version) {
  AlertState* found = find_state(alert, file.path, state);
  if (found != nullptr && !is_new_version) return;
  if (found == nullptr) found = find_renamed(alert, file, state);
  if (found == nullptr) {
    found = &state.alerts.emplace_back(
        AlertState{.condition = std::string(alert.condition_name()), .by = join(alert.by, ", ")});
  }
  if (std::exchange(found->selection, selection_of(alert)) != selection_of(alert)) {
    change_selection(*found, file.loaded_at);
  }
  found->name = alert.name;
  found->file = file.path;
  found->notify = alert.notify;
  found->due_at = 0;
}

bool is_removed(const AlertState& state, const AlertFile& file) {
  return state.file == file.path && std::ranges::none_of(file.settings.alerts, [&](const Alert& alert) {
           return alert.name == state.name && has_same_groups(alert, state);
         });
}

void close_removed(const AlertFile& file, State& state, Millis time) {
  for (const AlertState& alert : state.alerts) {
    if (!is_removed(alert, file)) continue;
    std::vector<Item> items;
    for (const auto& [key, group] : alert.groups) {
      if (!group.is_firing) continue;
      items.push_back({.key = key,
                       .text = {.en = "the alert was removed or replaced while it was firing",
                                .zh = "告警在触发期间被删除或替换"}});
    }
    if (!items.empty()) {
      state.add(make_event("closed", alert, std::move(items), time), file.path, alert.notify);
    }
  }
  std::erase_if(state.alerts, [&](const AlertState& alert) {
    return is_removed(alert, file) || (alert.file != file.path && alert.is_forgotten(time));
  });
}

std::vector<std::string> apply_webhooks(const AlertFile& file, State& state, Millis time) {
  for (const Webhook& webhook : file.settings.webhooks) {
    Outbox* outbox = state.outbox(file.path, webhook.name);
    if (outbox == nullptr) {
      outbox = &state.outboxes.emplace_back(Outbox{.file = file.path, .webhook = webhook.name});
    }
    outbox->service = webhook.service_name();
  }
  std::vector<std::string> warnings;
  for (Outbox& outbox : state.outboxes) {
    const bool is_gone = outbox.file == file.path &&
                         !std::ranges::contains(file.settings.webhooks, outbox.webhook, &Webhook::name);
    const size_t before = outbox.events.size();
    while (!outbox.events.empty() && (is_gone || time - outbox.events.front().time > kLongestWait)) {
      outbox.drop_first();
    }
    if (outbox.events.size() == before) continue;
    warnings.push_back(fmt::format("messages for the webhook `{}` were dropped, because {}", outbox.webhook,
                                   is_gone ? "it was removed" : "they have waited for three days"));
  }
  std::erase_if(state.outboxes, [&](const Outbox& outbox) {
    if (outbox.file == file.path) {
      return !std::ranges::contains(file.settings.webhooks, outbox.webhook, &Webhook::name);
    }
    return outbox.events.empty() && !std::ranges::contains(state.alerts, outbox.file, &AlertState::file);
  });
  return warnings;
}

}  // namespace

std::vector<Event> advance(const Alert& alert, const std::vector<Reading>& readings, AlertState& state,
                           Millis time) {
  Changes changes;
  close_expired(alert, state, time, changes);
  std::set<std::string_view> read;
  for (const Reading& reading : readings) {
    const std::string& key = reading.item.key;
    Group* group = reading.holds || state.groups.contains(key) ? track(state, key, time) : nullptr;
    if (group == nullptr || has_expired(alert, key, *group, time)) continue;
    read.insert(key);
    apply_reading(alert, reading, *group, time, changes);
  }
  for (auto& [key, group] : state.groups) {
    if (!group.is_firing && !read.contains(key)) group.since = 0;
  }
  std::erase_if(state.groups, [](const auto& entry) {
    const Group& group = entry.second;
    return !group.is_firing && group.since == 0 && !group.is_expected && group.samples.empty();
  });
  std::vector<Event> events;
  for (const auto& [status, items] :
       {std::pair{"firing", &changes.firing}, {"resolved", &changes.resolved}, {"closed", &changes.closed}}) {
    if (!items->empty()) events.push_back(make_event(status, state, std::move(*items), time));
  }
  return events;
}

AlertState* find_state(const Alert& alert, const std::string& file, State& state) {
  const auto found = std::ranges::find_if(state.alerts, [&](const AlertState& each) {
    return each.name == alert.name && has_same_groups(alert, each) && each.file == file;
  });
  return found == state.alerts.end() ? nullptr : &*found;
}

std::vector<std::string> apply_file(const AlertFile& file, State& state, Millis time) {
  Millis& loaded_at = state.loaded[file.path];
  // A time in the future comes from a clock that was set back.
  if (loaded_at > file.loaded_at && loaded_at <= time) return {};
  const bool is_new_version = std::exchange(loaded_at, file.loaded_at) != file.loaded_at;
  std::vector<std::string> warnings = apply_webhooks(file, state, time);
  for (const Alert& alert : file.settings.alerts) apply_alert(alert, file, state, is_new_version);
  close_removed(file, state, time);
  std::erase_if(state.loaded, [&](const auto& entry) {
    return entry.first != file.path && !std::ranges::contains(state.alerts, entry.first, &AlertState::file) &&
           time - entry.second > kMillisPerDay;
  });
  return warnings;
}

}  // namespace logsmelt::alerts
