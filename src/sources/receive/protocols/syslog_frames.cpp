#include "sources/receive/protocols/syslog_frames.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/text.h"
#include "engine/unwrap/prefix.h"

namespace logsmelt::sources {
namespace {

constexpr size_t kLongestCount = 9;

struct OctetCount {
  size_t start;  // of the message
  size_t size;
};

// A bare line may begin with a number too, so the priority must follow.
std::optional<OctetCount> octet_count(std::string_view bytes) {
  if (!is_digit(bytes.front())) return std::nullopt;
  const size_t space = bytes.substr(0, kLongestCount + 2).find(" <");
  const auto size = space == std::string_view::npos ? std::nullopt : parse_digits(bytes.substr(0, space));
  if (!size) return std::nullopt;
  return OctetCount{.start = space + 1, .size = static_cast<size_t>(*size)};
}

// Searches in steps, so that a sender that uses only one of the two ends costs no more than the other.
size_t end_of_message(std::string_view bytes) {
  constexpr size_t kStep = 512;
  for (size_t at = 0; at < bytes.size(); at += kStep) {
    const std::string_view part = bytes.substr(at, kStep);
    const size_t newline = part.find('\n');
    const size_t end = std::min(newline, part.substr(0, newline).find('\0'));
    if (end != std::string_view::npos) return at + end;
  }
  return std::string_view::npos;
}

// The size of "<13>", if no header follows it. Python's logging sends such messages.
size_t bare_priority_size(std::string_view message) {
  const size_t close = message.starts_with('<') ? message.substr(0, 5).find('>') : std::string_view::npos;
  if (close == std::string_view::npos || !parse_digits(message.substr(1, close - 1))) return 0;
  engine::unwrap::Layer layer;
  return engine::unwrap::read_prefix(message, layer) ? 0 : close + 1;
}

}  // namespace

void SyslogLines::add(std::string_view message) {
  while (message.ends_with('\n') || message.ends_with('\r') || message.ends_with('\0'))
    message.remove_suffix(1);
  if (message.empty()) return;
  if (const size_t size = bare_priority_size(message); size > 0) {
    text.append(message.substr(0, size)).append("1 - - - - - - ");  // RFC 5424's header, with no values
    message.remove_prefix(size);
  }
  for (size_t newline = message.find('\n'); newline != std::string_view::npos; newline = message.find('\n')) {
    text.append(message.substr(0, newline)).append("#012");
    message.remove_prefix(newline + 1);
  }
  text.append(message) += '\n';
  ++count;
}

uint64_t SyslogFramer::add(std::string_view bytes, SyslogLines& lines) {
  uint64_t too_long = 0;
  if (unfinished_.empty()) {
    unfinished_ = split(bytes, lines, too_long);
  } else {
    unfinished_ += bytes;
    unfinished_ = std::string(split(unfinished_, lines, too_long));
  }
  return too_long;
}

std::string_view SyslogFramer::skip(std::string_view bytes) {
  const size_t skipped = std::min(bytes_to_skip_, bytes.size());
  bytes_to_skip_ -= skipped;
  if (!skips_to_end_) return bytes.substr(skipped);
  const size_t end = end_of_message(bytes);
  skips_to_end_ = end == std::string_view::npos;
  return skips_to_end_ ? std::string_view() : bytes.substr(end + 1);
}

std::string_view SyslogFramer::split(std::string_view bytes, SyslogLines& lines, uint64_t& too_long) {
  for (bytes = skip(bytes); !bytes.empty(); bytes = skip(bytes)) {
    const auto count = octet_count(bytes);
    const size_t size = count ? count->size : std::min(end_of_message(bytes), bytes.size());
    const size_t frame_size = count ? count->start + size : size + 1;
    if (size > longest_) {
      ++too_long;
      bytes_to_skip_ = count ? frame_size : 0;
      skips_to_end_ = !count;
    } else if (frame_size > bytes.size()) {
      break;
    } else {
      lines.add(bytes.substr(count ? count->start : 0, size));
      bytes.remove_prefix(frame_size);
    }
  }
  return bytes;
}

bool SyslogFramer::finish(bool is_closed_by_sender, SyslogLines& lines) {
  const std::string last = std::exchange(unfinished_, {});
  if (last.empty()) return true;
  if (!is_closed_by_sender || octet_count(last)) return false;
  lines.add(last);
  return true;
}

}  // namespace logsmelt::sources
