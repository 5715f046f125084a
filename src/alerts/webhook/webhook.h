#pragma once

#include <string>
#include <vector>

#include "config/setting.h"

namespace logsmelt::alerts {

// A [webhook.NAME] section. Its URL and secret are in the environment, and are read only to post.
struct Webhook {
  enum class Service : uint8_t { plain, slack, dingtalk, wecom, feishu };

  struct Credentials {
    std::string url;
    std::string secret;  // the key to sign with, or empty
  };

  std::string name;
  Service service = Service::plain;
  std::string url_variable{};
  std::string secret_variable{};
  bool is_chinese = false;
  std::string prefix = "[logsmelt]";

  // Every webhook of a pipeline file.
  static std::vector<Webhook> compile(const config::Setting& settings);

  [[nodiscard]] std::string_view service_name() const;
  // Throws if a variable is not set or has a bad value. The error does not show the value.
  [[nodiscard]] Credentials credentials() const;

  bool operator==(const Webhook&) const = default;
};

// Throws for a URL in a webhook's or an alert's table. Call it first, because other errors show the line.
void refuse_written_urls(const config::Setting& table);

// Throws, with a suggestion, if none has that name.
const Webhook& webhook_named(const std::vector<Webhook>& webhooks, std::string_view name);

}  // namespace logsmelt::alerts
