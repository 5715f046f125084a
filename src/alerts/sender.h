#pragma once

#include <condition_variable>
#include <deque>
#include <stop_token>

#include "alerts/state/store.h"
#include "alerts/webhook/client.h"
#include "runtime/report.h"

namespace logsmelt::alerts {

// Posts the messages in one webhook's outbox, in order. A message leaves the outbox only after its answer, so
// a kill may repeat it but does not lose it.
class Sender {
 public:
  Sender(StateStore& store, std::string file, Webhook webhook, Zone zone, runtime::Reporter& reporter);

  // For a run that follows: until it is stopped.
  void run(const std::stop_token& stop);
  // For any other: until the outbox is empty, three tries have failed, or ten seconds have passed.
  void drain();
  // There may be a new message. Any thread may call it.
  void wake();

 private:
  using Clock = std::chrono::steady_clock;

  // Returns when to try again, or nothing if the outbox is empty.
  std::optional<Clock::time_point> send_next(const std::function<bool()>& should_cancel);
  void record(const Event& event, const Outcome& outcome);
  void warn_once(const std::string& problem);

  StateStore& store_;
  std::string file_;
  WebhookClient client_;
  Zone zone_;
  runtime::Reporter& reporter_;
  std::deque<Clock::time_point> tries_;  // the latest, for the service's rate limit
  int failures_ = 0;                     // in a row
  bool has_warned_ = false;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  bool is_woken_ = false;
};

}  // namespace logsmelt::alerts
