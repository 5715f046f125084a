#include "alerts/webhook/client.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "core/deadline.h"

namespace logsmelt::alerts {

using namespace std::chrono_literals;

WebhookClient::WebhookClient(Webhook webhook)
    : webhook_(std::move(webhook)), credentials_(webhook_.credentials()) {}

Outcome WebhookClient::post(const Message& message, const std::function<bool()>& should_cancel) {
  // The client's own timeout does not end an answer that keeps trickling in.
  const Deadline deadline(10s);
  const Post made = make_post(webhook_, credentials_, message, now());
  const auto response = http_.send(
      {.method = "POST", .url = made.url, .headers = made.headers, .body = made.body, .should_cancel = [&] {
         return deadline.has_passed() || (should_cancel && should_cancel());
       }});
  if (!response) {
    return {.kind = Outcome::Kind::unavailable,
            .problem = deadline.has_passed() ? "no answer in 10 seconds"
                                             : without_credentials(response.error(), credentials_)};
  }
  Outcome outcome = read_answer(webhook_.service, credentials_, response->status, response->body);
  outcome.retry_after = response->retry_after;
  return outcome;
}

void WebhookClient::deliver(const Message& message) {
  for (int tries = 1;; ++tries) {
    const Outcome outcome = post(message);
    if (outcome.kind == Outcome::Kind::delivered) return;
    const auto delay = retry_delay(tries, outcome);
    if (outcome.kind != Outcome::Kind::unavailable || tries == 3 || delay > 60s) {
      throw failure(
          fmt::format("the webhook `{}` did not take the message: {}", webhook_.name, outcome.problem))
          .hint(outcome.kind == Outcome::Kind::unauthorized
                    ? "check its URL and `secret`. If the bot requires a keyword, put that in `prefix`"
                    : "");
    }
    std::this_thread::sleep_for(delay);
  }
}

std::chrono::milliseconds retry_delay(int failures, const Outcome& latest) {
  const auto doubled = std::min<std::chrono::milliseconds>(250ms * (1 << std::min(failures, 11)), 5min);
  return std::max<std::chrono::milliseconds>(doubled, std::min<std::chrono::seconds>(latest.retry_after, 1h));
}

}  // namespace logsmelt::alerts
