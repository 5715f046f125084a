// The formats, signatures, limits and error codes of each service.
#pragma once

#include <chrono>

#include "alerts/webhook/message.h"
#include "alerts/webhook/webhook.h"

namespace logsmelt::alerts {

struct Post {
  std::string url;
  std::vector<std::string> headers;
  std::string body{};
};

// A signature covers `time`, so each try needs a new post.
Post make_post(const Webhook& webhook, const Webhook::Credentials& credentials, Message message, Millis time);

struct Outcome {
  enum class Kind : uint8_t {
    delivered,
    unavailable,   // a later try may work
    unauthorized,  // no message will be taken until the URL, the secret or the bot's settings are mended
    refused,       // perhaps only this message
  };

  Kind kind = Kind::delivered;
  std::string problem{};  // it has no part of the URL or the secret
  std::chrono::seconds retry_after{};
};

Outcome read_answer(Webhook::Service service, const Webhook::Credentials& credentials, int status,
                    const std::string& body);

// Replaces the secret, and each part of the URL that could be one, with ***.
std::string without_credentials(std::string text, const Webhook::Credentials& credentials);

struct RateLimit {
  size_t messages = 0;
  std::chrono::milliseconds period{};
};

// A little below the service's own.
RateLimit rate_limit(Webhook::Service service);

}  // namespace logsmelt::alerts
