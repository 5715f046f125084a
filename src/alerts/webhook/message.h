#pragma once

#include <string>
#include <vector>

#include "core/json.h"
#include "core/time.h"

namespace logsmelt::alerts {

// What is posted to a webhook, in the webhook's language.
struct Message {
  std::string id;  // the same in every try
  std::string status;
  Millis time = 0;
  std::string title{};
  std::vector<std::string> lines{};  // text from logs may be only here
  int64_t more = 0;                  // lines that were already left out
  std::string footer{};
  Json::Members details{};  // for a plain webhook
};

// A random ID for a message.
std::string new_message_id();

// Makes text from a log one line in which no chat finds a link, a mention or a tag.
// `<!channel> see https://a.example` becomes `‹!channel› see https[:]//a[.]example`.
std::string defanged(std::string_view text);

// Cuts a longer text at a character, and ends it with an ellipsis.
std::string shortened(std::string_view text, size_t most_bytes);

struct TextFormat {
  size_t most_bytes = 0;  // of the text as a JSON string
  bool escapes_entities = false;
  bool is_chinese = false;
};

// The title, as many lines as fit, a count of the others, and the footer.
std::string message_text(const Message& message, const TextFormat& format);

}  // namespace logsmelt::alerts
