#include "alerts/webhook/message.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "core/random_id.h"
#include "core/text.h"
#include "core/unicode.h"

namespace logsmelt::alerts {
namespace {

// What a line adds to the JSON string. Its two quotes stand for the \n after it.
size_t cost_of(std::string_view line) {
  return json_string(line).size();
}

std::string escaped(std::string_view text, const TextFormat& format) {
  if (!format.escapes_entities) return std::string(text);
  return replace_all(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

// The text is cut before it is escaped, so that no entity is split.
std::string fitted(std::string_view text, size_t room, const TextFormat& format) {
  for (size_t most = room;; most = most * 15 / 16) {
    std::string line = escaped(shortened(text, most), format);
    if (cost_of(line) <= room || most == 0) return line;
  }
}

}  // namespace

std::string new_message_id() {
  return "msg_" + random_id(24);
}

// Chats make links of bare names too, so every dot that could come before a top-level domain is broken.
// A bare address is left, because people copy it, and so is the dot of /.env.
std::string defanged(std::string_view text) {
  static const RE2 kBeforeDomain(R"(([.。])(\pL[\pL-]))");
  static const RE2 kAddressWithPath(R"((\d\.\d+\.\d+)\.(\d+(?:[/?#]|:\d)))");
  static const RE2 kScheme(R"((?i)\b(mailto|tel|sms):)");
  std::string line = replace_all(printable(text), {{"<", "‹"}, {">", "›"}, {"@", "＠"}, {"://", "[:]//"}});
  RE2::GlobalReplace(&line, kBeforeDomain, R"([\1]\2)");
  RE2::GlobalReplace(&line, kAddressWithPath, R"(\1[.]\2)");
  RE2::GlobalReplace(&line, kScheme, R"(\1[:])");
  return replace_all(line, {{"](", "] ("}, {"/[.]", "/."}});
}

std::string shortened(std::string_view text, size_t most_bytes) {
  constexpr std::string_view kEllipsis = "…";
  if (text.size() <= most_bytes) return std::string(text);
  const size_t kept = character_start(text, most_bytes - std::min(most_bytes, kEllipsis.size()));
  return std::string(text.substr(0, kept)).append(kEllipsis);
}

std::string message_text(const Message& message, const TextFormat& format) {
  constexpr size_t kRoomForCount = 48;
  constexpr size_t kLeastOfLine = 300;  // less of a line is not worth showing
  const std::string footer = fitted(message.footer, format.most_bytes / 3, format);
  std::string text = fitted(message.title, format.most_bytes / 4, format);
  size_t room = format.most_bytes - cost_of(text) - cost_of(footer) - kRoomForCount;
  size_t shown = 0;
  for (; shown < message.lines.size(); ++shown) {
    const std::string whole = defanged(message.lines[shown]);
    if (room < kLeastOfLine && cost_of(escaped(whole, format)) > room) break;
    const std::string line = fitted(whole, room, format);
    text.append("\n").append(line);
    room -= cost_of(line);
  }
  if (const auto more = static_cast<uint64_t>(message.more) + message.lines.size() - shown; more > 0) {
    text += format.is_chinese ? fmt::format("\n… 另有 {} 条", format_count(more))
                              : fmt::format("\n… and {} more", format_count(more));
  }
  return footer.empty() ? text : text.append("\n").append(footer);
}

}  // namespace logsmelt::alerts
