#pragma once

#include "alerts/webhook/services.h"
#include "net/http_client.h"

namespace logsmelt::alerts {

// Posts messages to one webhook. It is not thread-safe.
class WebhookClient {
 public:
  // Throws if the environment lacks the webhook's URL or secret.
  explicit WebhookClient(Webhook webhook);

  [[nodiscard]] const Webhook& webhook() const { return webhook_; }

  // One try, of at most ten seconds.
  Outcome post(const Message& message, const std::function<bool()>& should_cancel = {});
  // For a command: tries up to three times while the service is unavailable, and then throws.
  void deliver(const Message& message);

 private:
  Webhook webhook_;
  Webhook::Credentials credentials_;
  net::HttpClient http_;
};

// How long to wait after this many failures in a row, of which `latest` is the last.
std::chrono::milliseconds retry_delay(int failures, const Outcome& latest);

}  // namespace logsmelt::alerts
