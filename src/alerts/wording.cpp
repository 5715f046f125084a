#include "alerts/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.h"

namespace logsmelt::alerts {
namespace {

constexpr size_t kMostItems = 20;
constexpr size_t kLongestItem = 500;

std::string count_text(int64_t count) {
  return format_count(static_cast<uint64_t>(count));
}

std::string share_text(int64_t part, int64_t whole) {
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(std::max<int64_t>(whole, 1));
  return fmt::format("{:.3g}%", percent);
}

Text status_text(std::string_view status) {
  if (status == "firing") return {.en = "FIRING", .zh = "告警"};
  if (status == "resolved") return {.en = "RESOLVED", .zh = "已恢复"};
  if (status == "closed") return {.en = "CLOSED", .zh = "已关闭"};
  if (status == "new") return {.en = "NEW", .zh = "新发现"};
  return {.en = "CANNOT CHECK", .zh = "无法检查"};
}

}  // namespace

Text duration_text(Millis time) {
  const auto in = [&](Millis unit, std::string_view en, std::string_view zh) {
    const double number = std::round(static_cast<double>(time) / static_cast<double>(unit) * 10) / 10;
    return Text{.en = fmt::format("{} {}", number, en), .zh = fmt::format("{} {}", number, zh)};
  };
  if (time < 1000) return in(1, "ms", "毫秒");
  if (time < 60'000) return in(1000, "s", "秒");
  if (time < 3'600'000) return in(60'000, "min", "分钟");
  return time < 2 * kMillisPerDay ? in(3'600'000, "h", "小时") : in(kMillisPerDay, "days", "天");
}

Text server_errors_text(const Alert& alert, int64_t errors, int64_t requests, std::string_view commonest) {
  const Text window = duration_text(alert.window);
  const std::string share = share_text(errors, requests);
  Text text{.en = fmt::format("{} of {} requests in {} got a 5xx ({}, limit {}%)", count_text(errors),
                              count_text(requests), window.en, share, alert.above),
            .zh = fmt::format("{}内 {} 个请求中有 {} 个返回 5xx（{}，阈值 {}%）", window.zh,
                              count_text(requests), count_text(errors), share, alert.above)};
  if (commonest.empty()) return text;
  return {.en = fmt::format("{}, most often {}", text.en, commonest),
          .zh = fmt::format("{}，最多的是 {}", text.zh, commonest)};
}

Text p95_text(const Alert& alert, Millis p95, int64_t requests) {
  const Text window = duration_text(alert.window);
  return {.en = fmt::format("p95 is {} ms over {} requests in {} (limit {} ms)", count_text(p95),
                            count_text(requests), window.en, count_text(std::llround(alert.above))),
          .zh = fmt::format("{}内 {} 个请求的 p95 为 {} 毫秒（阈值 {} 毫秒）", window.zh,
                            count_text(requests), count_text(p95), count_text(std::llround(alert.above)))};
}

Text traffic_text(const Alert& alert, int64_t requests) {
  const Text window = duration_text(alert.window);
  if (requests == 0) return {.en = "no requests in " + window.en, .zh = window.zh + "内没有请求"};
  const Text text{
      .en = fmt::format("{} request{} in {}", count_text(requests), requests == 1 ? "" : "s", window.en),
      .zh = fmt::format("{}内有 {} 个请求", window.zh, count_text(requests))};
  return {.en = text.en + (requests < alert.below ? ", fewer than " + count_text(alert.below) : ""),
          .zh = text.zh + (requests < alert.below ? "，少于 " + count_text(alert.below) : "")};
}

Text quiet_text(Millis quiet_for, bool is_quiet) {
  if (!is_quiet) return {.en = "records are arriving", .zh = "有记录到达"};
  const Text time = duration_text(quiet_for);
  return {.en = "nothing has arrived for " + time.en, .zh = fmt::format("已有 {}没有记录到达", time.zh)};
}

Text rejects_text(const Alert& alert, int64_t rejected, int64_t read) {
  const std::string share = share_text(rejected, read);
  return {.en = fmt::format("{} of the latest {} records were rejected ({}, limit {}%)", count_text(rejected),
                            count_text(read), share, alert.above),
          .zh = fmt::format("最近 {} 条记录中有 {} 条被拒绝（{}，阈值 {}%）", count_text(read),
                            count_text(rejected), share, alert.above)};
}

Event make_event(std::string status, const AlertState& alert, std::vector<Item> items, Millis time) {
  const size_t kept = std::min(items.size(), kMostItems);
  const auto more = static_cast<int64_t>(items.size() - kept);
  items.resize(kept);
  for (Item& item : items) {
    item.text = {.en = shortened(item.text.en, kLongestItem), .zh = shortened(item.text.zh, kLongestItem)};
  }
  return {.id = new_message_id(),
          .status = std::move(status),
          .alert = alert.name,
          .condition = alert.condition,
          .time = time,
          .items = std::move(items),
          .more = more};
}

Message message_of(const Event& event, bool is_chinese, Zone zone) {
  const auto pick = [&](const Text& text) { return is_chinese ? text.zh : text.en; };
  const std::string_view colon = is_chinese ? "：" : ": ";
  Message message{.id = event.id,
                  .status = event.status,
                  .time = event.time,
                  .title = fmt::format("{}{}{}", pick(status_text(event.status)), colon, event.alert),
                  .more = event.more,
                  .footer = fmt::format("{}{}{} {}", event.note, event.note.empty() ? "" : "\n",
                                        zone.format_local(event.time), zone.name())};
  std::vector<Json> items;
  for (const Item& item : event.items) {
    // A dash is the group of the rows that lack the column, as with `by = "host"` on a log without hosts.
    const bool is_named = !item.key.empty() && item.key != "-";
    message.lines.push_back(is_named ? fmt::format("{}{}{}", item.key, colon, pick(item.text))
                                     : pick(item.text));
    items.push_back(Json::object({{"key", Json::null_if_empty(item.key)}, {"text", pick(item.text)}}));
  }
  message.details = {{"alert", event.alert},
                     {"condition", event.condition},
                     {"items", Json::array(items)},
                     {"more", event.more}};
  return message;
}

Message test_message(const Webhook& webhook, const std::vector<Alert>& alerts) {
  std::vector<std::string> names;
  for (const Alert& alert : alerts) {
    if (std::ranges::contains(alert.notify, webhook.name)) names.push_back(alert.name);
  }
  Message message{.id = new_message_id(),
                  .status = "test",
                  .time = now(),
                  .title = (webhook.is_chinese ? "测试：" : "TEST: ") + webhook.name};
  if (names.empty()) {
    message.lines.emplace_back(webhook.is_chinese ? "没有告警会发到这里" : "No alert is sent here");
  } else {
    message.lines.push_back((webhook.is_chinese ? "这些告警会发到这里：" : "These alerts are sent here: ") +
                            join(names, ", "));
  }
  return message;
}

}  // namespace logsmelt::alerts
