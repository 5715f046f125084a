#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "core/file.h"

namespace logsmelt::sources {

// Reads whole lines from standard input, and never blocks for long.
class PipeReader {
 public:
  PipeReader();

  // Appends the lines that one read completes. False if nothing came within `wait`. A line over `longest` is
  // cut, but stays over it.
  bool read(std::string& lines, size_t longest, std::chrono::milliseconds wait);
  // Appends the last line, which has no newline.
  void finish(std::string& lines);

  [[nodiscard]] bool has_ended() const { return has_ended_; }
  [[nodiscard]] bool is_inside_line() const { return !unfinished_.empty(); }

 private:
  File file_ = File::standard_input();
  std::vector<char> buffer_;
  std::string unfinished_;
  bool has_begun_ = false;
  bool has_ended_ = false;
};

}  // namespace logsmelt::sources
