#include "alerts/alert.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "config/section.h"
#include "core/text.h"

namespace logsmelt::alerts {
namespace {

constexpr Millis kMinute = 60'000;

struct ConditionKind {
  std::string_view name;
  std::string_view keys;  // besides those of every alert
  Millis window;
  Millis every;
  double above = 0;
};

// In the order of Alert::Condition.
// NOLINTBEGIN(modernize-use-designated-initializers): it reads as a table
constexpr std::array kConditions{
    ConditionKind{"5xx", "above, min_requests, by, table, where, delay, for, resolve_after", 5 * kMinute,
                  30'000, 5},
    ConditionKind{"p95", "above, min_requests, by, table, where, delay, for, resolve_after", 5 * kMinute,
                  30'000, 1000},
    ConditionKind{"traffic_gone", "below, min_requests, by, table, where, delay, for, resolve_after",
                  10 * kMinute, 30'000},
    ConditionKind{"source_quiet", "by, logs, table, where, delay, for, resolve_after", 15 * kMinute, 30'000},
    ConditionKind{"rejects", "above, min_requests, by, logs, for, resolve_after", 15 * kMinute, 30'000, 5},
    ConditionKind{"new_crawler", "where", 30 * kMillisPerDay, 5 * kMinute},
    ConditionKind{"new_crash", "where", 30 * kMillisPerDay, 5 * kMinute},
    ConditionKind{"sql", "sql, by, delay, for, resolve_after", 5 * kMinute, kMinute},
};
// NOLINTEND(modernize-use-designated-initializers)

Alert::Condition condition_of(const config::Setting& table) {
  std::vector<std::string> names;
  names.reserve(kConditions.size());
  for (const ConditionKind& kind : kConditions) names.emplace_back(kind.name);
  if (const config::Setting* when = table.find("when")) {
    return static_cast<Alert::Condition>(when->choice(names));
  }
  if (table.find("sql") != nullptr) return Alert::Condition::sql;
  names.pop_back();
  table.refuse("this alert has neither `when` nor `sql`", "`when` is one of " + join(names, ", "));
}

void check_alert_keys(const config::Setting& table, const ConditionKind& kind) {
  const std::vector<std::string> keys =
      split_list(fmt::format("name, when, window, every, timeout, notify, note, {}", kind.keys));
  for (const config::Setting& child : table.children) {
    if (std::ranges::contains(keys, child.key)) continue;
    throw usage_error(fmt::format("unknown key `{}` in a `{}` alert", child.key, kind.name))
        .at(child.key_location)
        .hint(suggest(child.key, keys));
  }
}

// A bare 0.05 could mean 5% or 0.05%.
double percent_in(config::Setting setting) {
  std::string_view text = trim(setting.value);
  if (!text.ends_with('%')) setting.refuse("`above` takes a percentage", R"(write it as in "5%")");
  text.remove_suffix(1);
  setting.value = std::string(trim(text));
  const double percent = setting.number();
  if (percent < 0 || percent >= 100) setting.refuse("`above` takes a percentage from 0% to below 100%");
  return percent;
}

void read_limits(const config::Setting& table, Alert& alert) {
  if (const config::Setting* above = table.find("above")) {
    alert.above = alert.condition == Alert::Condition::p95 ? static_cast<double>(above->duration(1, kMinute))
                                                           : percent_in(*above);
  }
  constexpr int64_t kMostRequests = 1'000'000'000;
  if (const config::Setting* below = table.find("below")) alert.below = below->integer(1, kMostRequests);
  if (const config::Setting* least = table.find("min_requests")) {
    alert.min_requests = least->integer(1, kMostRequests);
  }
  if (alert.condition == Alert::Condition::source_quiet) alert.min_requests = 1;
}

void read_times(const config::Setting& table, Alert& alert) {
  const auto read = [&](std::string_view key, Millis& time, Millis least, Millis most) {
    if (const config::Setting* given = table.find(key)) time = given->duration(least, most);
  };
  read("window", alert.window, 1000, (alert.announces() ? 400 : 7) * kMillisPerDay);
  alert.resolve_after = std::min(alert.window, 5 * kMinute);
  alert.every = std::min(alert.every, alert.window / 2);
  read("delay", alert.delay, 0, kMillisPerDay);
  read("for", alert.fire_after, 0, kMillisPerDay);
  read("resolve_after", alert.resolve_after, 0, kMillisPerDay);
  read("every", alert.every, 100, kMillisPerDay);
  read("timeout", alert.timeout, 100, 5 * kMinute);
}

void read_selection(const config::Setting& table, Alert& alert) {
  for (const auto& [key, text] : {std::pair{"sql", &alert.sql},
                                  {"where", &alert.where},
                                  {"table", &alert.table},
                                  {"logs", &alert.logs}}) {
    const config::Setting* given = table.find(key);
    if (given == nullptr) continue;
    *text = trim(given->text());
    if (text->empty() || text->contains('\0')) given->refuse(fmt::format("`{}` is empty, or has a NUL", key));
  }
  while (alert.sql.ends_with(';')) alert.sql.pop_back();
  if (alert.condition == Alert::Condition::sql && alert.sql.empty()) table.refuse("this alert has no `sql`");
  for (const config::Setting& item : config::as_list(table.find("by"))) {
    alert.by.append_range(split_list(lower_case(item.text())));
  }
  if (alert.condition == Alert::Condition::source_quiet && table.find("by") == nullptr) alert.by = {"log"};
  const bool is_by_log = alert.by == std::vector<std::string>{"log"};
  if (alert.condition == Alert::Condition::rejects && !alert.by.empty() && !is_by_log) {
    table.find("by")->refuse("a rejected line has no columns, so `by` can be only \"log\"");
  }
  for (const std::string_view key :
       alert.reads_ledger() ? std::vector{"where", "table", "delay"} : std::vector{"logs"}) {
    if (const config::Setting* given = table.find(key)) {
      given->refuse(fmt::format("`{}` goes {} by = \"log\"", key,
                                alert.reads_ledger() ? "with a column in `by`, not with" : "only with"));
    }
  }
}

void read_message(const config::Setting& table, const std::vector<Webhook>& webhooks, Alert& alert) {
  if (const config::Setting* name = table.find("name")) {
    alert.name = trim(name->text());
    if (alert.name.empty() || alert.name.size() > 100) name->refuse("`name` takes 1 to 100 bytes");
  }
  if (const config::Setting* note = table.find("note")) {
    alert.note = trim(note->text());
    if (alert.note.size() > 500) note->refuse("`note` takes at most 500 bytes");
  }
  const config::Setting* notify = table.find("notify");
  for (const config::Setting& name : config::as_list(notify)) {
    alert.notify.push_back(name.with_location([&] { return webhook_named(webhooks, name.text()).name; }));
  }
  if (notify != nullptr) return;
  for (const Webhook& webhook : webhooks) alert.notify.push_back(webhook.name);
}

Alert compile_alert(const config::Setting& table, const std::vector<Webhook>& webhooks) {
  if (table.kind != config::Setting::Kind::table) {
    table.refuse("`alert` is a table", "begin each with [[alert]]");
  }
  refuse_written_urls(table);
  const Alert::Condition condition = condition_of(table);
  const ConditionKind& kind = kConditions.at(std::to_underlying(condition));
  check_alert_keys(table, kind);
  Alert alert{.name = std::string(kind.name),
              .condition = condition,
              .above = kind.above,
              .window = kind.window,
              .every = kind.every,
              .place = table.place};
  read_limits(table, alert);
  read_times(table, alert);
  read_selection(table, alert);
  read_message(table, webhooks, alert);
  return alert;
}

}  // namespace

std::string_view Alert::condition_name() const {
  return kConditions.at(std::to_underlying(condition)).name;
}

bool Alert::reads_ledger() const {
  return condition == Condition::rejects ||
         (condition == Condition::source_quiet && (by.empty() || by == std::vector<std::string>{"log"}));
}

AlertSettings AlertSettings::compile(const config::Setting& settings) {
  AlertSettings compiled{.alerts = {}, .webhooks = Webhook::compile(settings)};
  for (const config::Setting& table : config::as_list(settings.find("alert"))) {
    Alert alert = compile_alert(table, compiled.webhooks);
    if (std::ranges::contains(compiled.alerts, alert.name, &Alert::name)) {
      table.refuse(fmt::format("two alerts have the name `{}`", alert.name), "give each its own `name`");
    }
    compiled.alerts.push_back(std::move(alert));
  }
  return compiled;
}

}  // namespace logsmelt::alerts
