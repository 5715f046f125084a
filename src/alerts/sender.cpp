#include "alerts/sender.h"

#include <fmt/format.h>

#include <thread>
#include <utility>

#include "alerts/wording.h"
#include "core/deadline.h"

namespace logsmelt::alerts {

using namespace std::chrono_literals;

Sender::Sender(StateStore& store, std::string file, Webhook webhook, Zone zone, runtime::Reporter& reporter)
    : store_(store),
      file_(std::move(file)),
      client_(std::move(webhook)),
      zone_(std::move(zone)),
      reporter_(reporter) {}

void Sender::wake() {
  const std::scoped_lock lock(mutex_);
  is_woken_ = true;
  woken_.notify_one();
}

void Sender::run(const std::stop_token& stop) {
  // A post that is under way gets a moment to finish, or the next run would repeat it.
  std::optional<Deadline> grace;
  const auto should_cancel = [&] {
    if (!grace && stop.stop_requested()) grace.emplace(2s);
    return grace && grace->has_passed();
  };
  while (!stop.stop_requested()) {
    const std::optional<Clock::time_point> next = send_next(should_cancel);
    std::unique_lock lock(mutex_);
    // Another process may leave messages too.
    woken_.wait_until(lock, stop, next.value_or(Clock::now() + 10s), [&] { return !next && is_woken_; });
    is_woken_ = false;
  }
}

void Sender::drain() {
  const Clock::time_point deadline = Clock::now() + 10s;
  while (const std::optional<Clock::time_point> next = send_next({})) {
    if (failures_ >= 3 || *next > deadline) return;
    std::this_thread::sleep_until(*next);
  }
}

std::optional<Sender::Clock::time_point> Sender::send_next(const std::function<bool()>& should_cancel) try {
  const Webhook& webhook = client_.webhook();
  const auto lock = store_.try_lock_sending(file_, webhook.name);
  if (!lock) return Clock::now() + 500ms;
  State state = store_.load();
  const Outbox* outbox = state.outbox(file_, webhook.name);
  if (outbox == nullptr || outbox->events.empty()) return std::nullopt;

  const RateLimit limit = rate_limit(webhook.service);
  while (!tries_.empty() && tries_.front() + limit.period <= Clock::now()) tries_.pop_front();
  if (tries_.size() >= limit.messages) return tries_.front() + limit.period;
  const Event& event = outbox->events.front();
  const Outcome outcome = client_.post(message_of(event, webhook.is_chinese, zone_), should_cancel);
  tries_.push_back(Clock::now());
  if (outcome.kind != Outcome::Kind::delivered && should_cancel && should_cancel()) return std::nullopt;
  record(event, outcome);
  return failures_ == 0 ? Clock::now() : Clock::now() + retry_delay(failures_, outcome);
} catch (const std::exception& error) {
  warn_once(error.what());
  return Clock::now() + retry_delay(++failures_, {});
}

void Sender::record(const Event& event, const Outcome& outcome) {
  constexpr int64_t kMostRefusals = 3;  // then it is dropped, so that it does not hold up the others
  const std::string& name = client_.webhook().name;
  const bool is_delivered = outcome.kind == Outcome::Kind::delivered;
  bool is_dropped = false;
  store_.update([&](State& state) {
    Outbox* outbox = state.outbox(file_, name);
    if (outbox == nullptr) return;
    outbox->error = outcome.problem;
    if (is_delivered) outbox->sent_at = now();
    // A full outbox may have dropped it meanwhile.
    if (outbox->events.empty() || outbox->events.front().id != event.id) return;
    if (is_delivered) {
      outbox->events.erase(outbox->events.begin());
      outbox->refusals = 0;
    } else if (outcome.kind == Outcome::Kind::refused && ++outbox->refusals >= kMostRefusals) {
      outbox->drop_first();
      is_dropped = true;
    }
  });
  failures_ = is_delivered || is_dropped ? 0 : failures_ + 1;
  if (is_dropped) {
    reporter_.warn(fmt::format("the webhook `{}` refuses a message of the alert `{}`, so it is dropped: {}",
                               name, event.alert, outcome.problem));
  } else if (!is_delivered) {
    warn_once(outcome.problem);
  } else if (std::exchange(has_warned_, false)) {
    reporter_.note(fmt::format("the webhook `{}` takes messages again", name));
  }
}

void Sender::warn_once(const std::string& problem) {
  if (std::exchange(has_warned_, true)) return;
  reporter_.warn(fmt::format("cannot post to the webhook `{}`, so its messages wait in the lake: {}",
                             client_.webhook().name, problem));
}

}  // namespace logsmelt::alerts
