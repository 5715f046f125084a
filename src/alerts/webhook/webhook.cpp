#include "alerts/webhook/webhook.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "config/section.h"
#include "core/environment.h"
#include "core/text.h"
#include "net/url.h"

namespace logsmelt::alerts {
namespace {

const std::vector<std::string>& service_names() {
  static const std::vector<std::string> kNames{"plain", "slack", "dingtalk", "wecom", "feishu"};
  return kNames;
}

// The error has no excerpt, because the line may hold the secret itself.
std::string variable_in(const config::Setting& setting) {
  static const RE2 kReference(R"(\s*\$\{([A-Za-z_]\w*)\}\s*)");
  std::string name;
  if (RE2::FullMatch(setting.value, kReference, &name)) return name;
  throw usage_error(fmt::format("a webhook's `{}` comes from the environment", setting.key))
      .at({.name = setting.place.name})
      .hint(fmt::format(R"(write {} = "${{NAME}}", and put the value in the variable NAME)", setting.key));
}

Webhook compile_webhook(const config::Setting& table) {
  if (table.kind != config::Setting::Kind::table) {
    throw usage_error("a webhook needs a name")
        .at({.name = table.place.name})
        .hint("begin it with [webhook.NAME]");
  }
  Webhook webhook{.name = table.key};
  refuse_written_urls(table);
  if (const config::Setting* url = table.find("url")) webhook.url_variable = variable_in(*url);
  if (const config::Setting* secret = table.find("secret")) webhook.secret_variable = variable_in(*secret);
  const config::Section section(&table, {"service", "url", "secret", "lang", "prefix"});
  std::ignore = section.require("url");
  webhook.service = static_cast<Webhook::Service>(section.require("service").choice(service_names()));
  if (const config::Setting* lang = section.find("lang")) {
    webhook.is_chinese = lang->choice({"en", "zh-CN"}) == 1;
  }
  if (const config::Setting* prefix = section.find("prefix")) {
    webhook.prefix = prefix->text();
    if (webhook.prefix.size() > 100) prefix->refuse("`prefix` takes at most 100 bytes");
  }
  const bool can_sign =
      webhook.service != Webhook::Service::slack && webhook.service != Webhook::Service::wecom;
  if (!can_sign && !webhook.secret_variable.empty()) {
    section.require("secret").refuse(fmt::format("{} has no signatures", webhook.service_name()),
                                     "remove `secret`: the URL is the only credential");
  }
  return webhook;
}

}  // namespace

void refuse_written_urls(const config::Setting& table) {
  for (const config::Setting& child : table.children) {
    if (child.key == "note" || child.key == "sql" || child.key == "where" || child.key == "logs") continue;
    for (const config::Setting& value : config::as_list(&child)) {
      if (!value.value.contains("://")) continue;
      throw usage_error("a webhook's URL is a secret, so it comes from the environment")
          .at({.name = child.place.name})
          .hint(R"(under [webhook.NAME], write url = "${VARIABLE}")");
    }
  }
}

std::vector<Webhook> Webhook::compile(const config::Setting& settings) {
  std::vector<Webhook> webhooks;
  const config::Setting* section = settings.find("webhook");
  if (section == nullptr) return webhooks;
  if (section->kind != config::Setting::Kind::table) return {compile_webhook(*section)};
  for (const config::Setting& table : section->children) webhooks.push_back(compile_webhook(table));
  return webhooks;
}

std::string_view Webhook::service_name() const {
  return service_names()[std::to_underlying(service)];
}

Webhook::Credentials Webhook::credentials() const {
  const auto value_of = [&](const std::string& variable) {
    std::string value(trim(environment(variable.c_str())));
    if (!value.empty()) return value;
    throw usage_error(
        fmt::format("the webhook `{}` needs the environment variable {}, which is not set", name, variable))
        .hint(fmt::format(
            "run `export {}=...` first. cron and systemd do not have your shell's variables: set it "
            "in the crontab, or with EnvironmentFile",
            variable));
  };
  Credentials found{.url = value_of(url_variable),
                    .secret = secret_variable.empty() ? "" : value_of(secret_variable)};
  if (const auto url = net::Url::parse(found.url);
      !url || (url->scheme != "https" && url->scheme != "http")) {
    throw usage_error(fmt::format("{} is not an http:// or https:// URL", url_variable))
        .hint("give it the whole address of the webhook, without quotes");
  }
  // Standard Webhooks writes a key as this prefix and Base64.
  if (service == Service::plain && found.secret.starts_with("whsec_")) {
    const std::string encoded(without_prefix(found.secret, "whsec_"));
    if (!absl::Base64Unescape(encoded, &found.secret) || found.secret.empty()) {
      throw usage_error(fmt::format("{} begins with whsec_, but the rest is not Base64", secret_variable));
    }
  }
  return found;
}

const Webhook& webhook_named(const std::vector<Webhook>& webhooks, std::string_view name) {
  if (name.contains("://")) throw usage_error("give the name of a [webhook.NAME] section, not a URL");
  std::vector<std::string> names;
  for (const Webhook& webhook : webhooks) {
    if (webhook.name == name) return webhook;
    names.push_back(webhook.name);
  }
  throw usage_error(fmt::format("the pipeline file has no webhook `{}`", name))
      .hint(names.empty() ? fmt::format("add a section [webhook.{}]", name) : suggest(name, names));
}

}  // namespace logsmelt::alerts
