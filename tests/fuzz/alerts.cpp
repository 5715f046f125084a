// The bytes as a webhook's answer, as text from a log in a message, and as the stored state of alerts.
#include "alerts/state/state.h"
#include "alerts/webhook/services.h"
#include "core/unicode.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace logsmelt;
  using namespace logsmelt::alerts;
  const std::string input(reinterpret_cast<const char*>(data), size);
  const Webhook::Credentials credentials{.url = "http://127.0.0.1/send?key=the-token", .secret = "a-secret"};
  for (const auto service : {Webhook::Service::slack, Webhook::Service::dingtalk, Webhook::Service::feishu}) {
    for (const int status : {200, 400}) {
      ensure(!read_answer(service, credentials, status, input).problem.contains("the-token"));
    }
  }

  constexpr size_t kLimit = 2048;
  const std::string text =
      message_text({.id = "", .status = "", .title = "title", .lines = {input, input, input}},
                   {.most_bytes = kLimit, .escapes_entities = size % 2 == 0});
  ensure(text.size() <= kLimit && is_utf8(text));
  ensure(text.find_first_of("<>@") == std::string::npos && !text.contains("://") && !text.contains("]("));

  std::string encoded;
  try {
    encoded = State::decode(input).encode();
  } catch (const Error&) {
    return 0;
  }
  ensure(State::decode(encoded).encode() == encoded);
  return 0;
}
