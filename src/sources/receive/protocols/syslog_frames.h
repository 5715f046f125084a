#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace logsmelt::sources {

// Syslog messages, each as one line with its header.
struct SyslogLines {
  std::string text;
  uint64_t count = 0;

  // Newlines inside the message become #012, as rsyslog writes them.
  void add(std::string_view message);
};

// Finds the messages in one TCP connection. As RFC 6587 describes, each either follows its size and a space,
// or ends with a newline. Some libraries end it with a NUL instead.
class SyslogFramer {
 public:
  explicit SyslogFramer(size_t longest) : longest_(longest) {}

  // Returns the number of messages that were dropped for being too long.
  uint64_t add(std::string_view bytes, SyslogLines& lines);
  // The connection has ended. Only a sender that closes it shows that a last message with no newline is
  // whole. Returns false if part of a message is dropped.
  bool finish(bool is_closed_by_sender, SyslogLines& lines);

 private:
  // These return the bytes that they have not used.
  std::string_view split(std::string_view bytes, SyslogLines& lines, uint64_t& too_long);
  std::string_view skip(std::string_view bytes);

  size_t longest_;
  std::string unfinished_;
  size_t bytes_to_skip_ = 0;
  bool skips_to_end_ = false;  // of a message that has no size
};

}  // namespace logsmelt::sources
