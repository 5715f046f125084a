#include "alerts/webhook/services.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <openssl/hmac.h>
#include <re2/re2.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/percent.h"
#include "core/text.h"
#include "core/unicode.h"

namespace logsmelt::alerts {
namespace {

using Service = Webhook::Service;
using namespace std::chrono_literals;

struct ServiceFacts {
  size_t most_bytes = 0;
  RateLimit rate{};
  // Where the service reports errors in the body, whatever the HTTP status.
  std::string_view code_key{};
  std::string_view reason_key{};
  std::vector<int64_t> busy_codes{};
  std::vector<int64_t> setup_codes{};  // a bad token, signature, keyword or source address
};

const ServiceFacts& facts_of(Service service) {
  static const std::array kFacts{
      ServiceFacts{.most_bytes = 64'000, .rate = {.messages = 100, .period = 1s}},
      // Slack takes 3,000 characters in a block, and a message a second.
      ServiceFacts{.most_bytes = 3000, .rate = {.messages = 1, .period = 1s}},
      // DingTalk takes 20,000 bytes. After 20 messages in a minute, it blocks the bot for ten.
      ServiceFacts{.most_bytes = 19'000,
                   .rate = {.messages = 18, .period = 60s},
                   .code_key = "errcode",
                   .reason_key = "errmsg",
                   .busy_codes = {-1, 130101, 410100},
                   .setup_codes = {300001, 300005, 310000, 400101, 400102}},
      // WeCom takes 2,048 bytes of text, and 20 messages a minute.
      ServiceFacts{.most_bytes = 2048,
                   .rate = {.messages = 18, .period = 60s},
                   .code_key = "errcode",
                   .reason_key = "errmsg",
                   .busy_codes = {-1, 45009, 45033},
                   .setup_codes = {93000, 93004}},
      // Feishu takes a body of 20 KB, 5 messages a second and 100 a minute.
      ServiceFacts{.most_bytes = 19'000,
                   .rate = {.messages = 3, .period = 2s},
                   .code_key = "code",
                   .reason_key = "msg",
                   .busy_codes = {11232, 99991400},
                   .setup_codes = {19001, 19007, 19021, 19022, 19024}},
  };
  return kFacts.at(std::to_underlying(service));
}

// HMAC-SHA256, in Base64.
std::string signature_of(std::string_view key, std::string_view text) {
  std::array<unsigned char, 32> digest{};
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data(),
           nullptr) == nullptr) {
    throw failure("OpenSSL cannot compute a signature");
  }
  return absl::Base64Escape(std::string(digest.begin(), digest.end()));
}

// It is signed as the Standard Webhooks specification says.
void fill_plain(Post& post, const Message& message, const std::string& text, const std::string& key,
                Millis time) {
  Json::Members members{
      {"id", message.id}, {"status", message.status}, {"time", format_instant(message.time)}, {"text", text}};
  members.append_range(message.details);
  post.body = Json::object(members).text();
  post.headers.push_back("webhook-id: " + message.id);
  post.headers.push_back(fmt::format("webhook-timestamp: {}", time / 1000));
  if (key.empty()) return;
  post.headers.push_back("webhook-signature: v1," +
                         signature_of(key, fmt::format("{}.{}.{}", message.id, time / 1000, post.body)));
}

// A plain_text block has no markup. `text` is only for notifications, and has only the title.
std::string slack_body(const std::string& text) {
  const Json block =
      Json::object({{"type", "section"},
                    {"text", Json::object({{"type", "plain_text"}, {"text", text}, {"emoji", false}})}});
  return Json::object({{"text", text.substr(0, text.find('\n'))},
                       {"blocks", Json::array(std::vector{block})},
                       {"mrkdwn", false},
                       {"unfurl_links", false},
                       {"unfurl_media", false}})
      .text();
}

// Feishu signs an empty text, with the time and the secret as the key.
std::string feishu_body(const std::string& text, const std::string& secret, Millis time) {
  Json::Members members{{"msg_type", "text"}, {"content", Json::object({{"text", text}})}};
  if (!secret.empty()) {
    members.emplace_back("timestamp", std::to_string(time / 1000));
    members.emplace_back("sign", signature_of(fmt::format("{}\n{}", time / 1000, secret), ""));
  }
  return Json::object(members).text();
}

Outcome::Kind kind_of_status(int status) {
  if (status == 408 || status == 425 || status == 429 || status >= 500) return Outcome::Kind::unavailable;
  return status == 400 || status == 413 || status == 422 ? Outcome::Kind::refused
                                                         : Outcome::Kind::unauthorized;
}

// Returns nothing if the body has no code, or the code for success.
std::optional<Outcome> error_in_body(const ServiceFacts& facts, simdjson::dom::element body) {
  int64_t code = 0;
  if (body[facts.code_key].get(code) != simdjson::SUCCESS || code == 0) return std::nullopt;
  std::string_view reason;
  if (body[facts.reason_key].get(reason) != simdjson::SUCCESS) reason = "no reason";
  Outcome outcome{.kind = Outcome::Kind::refused, .problem = fmt::format("error {}: {}", code, reason)};
  if (std::ranges::contains(facts.busy_codes, code)) outcome.kind = Outcome::Kind::unavailable;
  if (std::ranges::contains(facts.setup_codes, code)) outcome.kind = Outcome::Kind::unauthorized;
  return outcome;
}

Outcome outcome_of(Service service, int status, const std::string& body) {
  const ServiceFacts& facts = facts_of(service);
  simdjson::dom::parser parser;
  simdjson::dom::element json;
  const bool is_json = parser.parse(body).get(json) == simdjson::SUCCESS;
  if (is_json && !facts.code_key.empty()) {
    if (std::optional<Outcome> error = error_in_body(facts, json)) {
      if (kind_of_status(status) == Outcome::Kind::unavailable) error->kind = Outcome::Kind::unavailable;
      return *error;
    }
  }
  if (status / 100 != 2) {
    // Slack's body is a word such as no_service. Any other may be a page that repeats the URL.
    static const RE2 kWord(R"([a-z_]{1,40})");
    const bool has_word = service == Service::slack && RE2::FullMatch(body, kWord);
    return {.kind = kind_of_status(status),
            .problem = fmt::format("HTTP {}{}", status, has_word ? ": " + body : "")};
  }
  // A proxy's or a login's page also comes with 200.
  if (facts.code_key.empty() || (is_json && json.is_object())) return {};
  return {.kind = Outcome::Kind::unauthorized, .problem = "the answer is not the service's; check the URL"};
}

}  // namespace

Post make_post(const Webhook& webhook, const Webhook::Credentials& credentials, Message message,
               Millis time) {
  if (!webhook.prefix.empty()) message.title = webhook.prefix + " " + message.title;
  const std::string text = message_text(message, {.most_bytes = facts_of(webhook.service).most_bytes,
                                                  .escapes_entities = webhook.service == Service::slack,
                                                  .is_chinese = webhook.is_chinese});
  const std::string& secret = credentials.secret;
  Post post{.url = credentials.url, .headers = {"Content-Type: application/json; charset=utf-8"}};
  if (webhook.service == Service::plain) {
    fill_plain(post, message, text, secret, time);
  } else if (webhook.service == Service::slack) {
    post.body = slack_body(text);
  } else if (webhook.service == Service::feishu) {
    post.body = feishu_body(text, secret, time);
  } else {
    post.body = Json::object({{"msgtype", "text"}, {"text", Json::object({{"content", text}})}}).text();
  }
  if (webhook.service == Service::dingtalk && !secret.empty()) {
    post.url += fmt::format("{}timestamp={}&sign={}", post.url.contains('?') ? '&' : '?', time,
                            percent_encoded(signature_of(secret, fmt::format("{}\n{}", time, secret))));
  }
  return post;
}

Outcome read_answer(Webhook::Service service, const Webhook::Credentials& credentials, int status,
                    const std::string& body) {
  Outcome outcome = outcome_of(service, status, body);
  outcome.problem = shortened(printable(without_credentials(outcome.problem, credentials)), 300);
  return outcome;
}

// Shorter parts are words such as `send` and `robot`, which an error may use too.
std::string without_credentials(std::string text, const Webhook::Credentials& credentials) {
  static const RE2 kPart(R"(([^/?&=:@]{7,}))", RE2::Latin1);
  if (!credentials.secret.empty()) text = replace_all(text, {{credentials.secret, "***"}});
  std::string_view rest = credentials.url;
  for (std::string_view part; RE2::FindAndConsume(&rest, kPart, &part);) {
    text = replace_all(text, {{part, "***"}});
  }
  return text;
}

RateLimit rate_limit(Webhook::Service service) {
  return facts_of(service).rate;
}

}  // namespace logsmelt::alerts
