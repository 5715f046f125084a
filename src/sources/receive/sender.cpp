#include "sources/receive/sender.h"

#include <algorithm>

#include "core/unicode.h"

namespace logsmelt::sources {
namespace {

constexpr std::string_view kSenderPlaceholder = "{sender}";

}  // namespace

bool is_sender_name(std::string_view name) {
  constexpr size_t kLongest = 255;
  return !name.empty() && name.size() <= kLongest && is_utf8(name) && printable(name) == name &&
         name.find_first_of("\t\n") == std::string_view::npos;
}

config::Setting with_sender_label(config::Setting settings) {
  const auto is_for_sender = [](const config::Setting& label) {
    return label.key == "sender" || label.value == kSenderPlaceholder;
  };
  const config::Setting* labels = settings.find("labels");
  if (labels != nullptr && (labels->kind != config::Setting::Kind::table ||
                            std::ranges::any_of(labels->children, is_for_sender))) {
    return settings;
  }
  settings.overlay(config::flag_setting("the receiver's --label sender={sender}", "labels.sender",
                                        {std::string(kSenderPlaceholder)}, config::Setting::Kind::text));
  return settings;
}

lake::Labels labels_of_sender(lake::Labels labels, std::string_view sender) {
  for (auto& [name, value] : labels) {
    if (value == kSenderPlaceholder) value = sender;
  }
  return labels;
}

SentLines SentLines::from(std::string_view record) {
  const size_t tab = record.find('\t');
  if (tab == std::string_view::npos || !record.ends_with('\n')) {
    throw failure("the receiver's spool holds a collector's uploads").hint("give each its own --spool");
  }
  return {.sender = record.substr(0, tab), .lines = record.substr(tab + 1)};
}

Upload SentLines::as_upload() const {
  Upload upload;
  upload.line.reserve(sender.size() + lines.size() + 2);
  upload.line.append(sender).append("\t").append(lines);
  if (!lines.ends_with('\n')) upload.line += '\n';
  return upload;
}

}  // namespace logsmelt::sources
