#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/file.h"
#include "sources/http/upload.h"

namespace logsmelt::sources {

// One file of the spool: RUN-NUMBER.spool. Each start of the collector is a run, which numbers its files
// from 1. A line is "CHECKSUM KEY RECORD". The checksum reveals a line that a crash has torn; such a line was
// never acknowledged. If a record has newlines, the line "CHECKSUM *SIZE" comes before it, with the size of
// all that belongs to it. So a batch of lines is whole or missing, together with its key.
struct Segment {
  std::string run;
  uint64_t number = 0;
  uint64_t bytes = 0;

  // Empty if the file is not a segment.
  static std::optional<Segment> at(const Path& path);
  [[nodiscard]] std::string file_name() const;
  auto operator<=>(const Segment&) const = default;
};

void append_framed(const Upload& upload, std::string& out);

struct SegmentContent {
  std::vector<SeenKey> keys{};
  uint64_t damaged_lines = 0;  // not counting an incomplete last line
};

struct SegmentBlock {
  std::string buffer;
  std::vector<std::string_view> records;  // padded as the engine needs them
};

// Reads a segment's records, a block at a time.
class SegmentReader {
 public:
  explicit SegmentReader(const Path& path);

  // False at the end.
  bool next(SegmentBlock& block);
  // Skips the records that are left.
  SegmentContent finish();

 private:
  // Returns the number of bytes that make whole frames.
  size_t take_frames(std::string_view bytes, std::vector<std::string_view>& records);

  File file_;
  uint64_t offset_ = 0;
  SegmentContent content_;
};

}  // namespace logsmelt::sources
