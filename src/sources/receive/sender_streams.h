#pragma once

#include <map>
#include <set>

#include "sources/http/segment.h"
#include "sources/line_stream.h"

namespace logsmelt::sources {

// Sorts the records of the spool into one stream for each sender, so that each sender has its own format, and
// a worker gets a large block even if many senders take turns. Not thread-safe.
class SenderStreams {
 public:
  // Returns the sender of the next block, or nothing when the segment has been given out.
  std::optional<std::string> next(SegmentReader& reader, const engine::Pipeline& pipeline, LineBlock& block);

  // Only between segments.
  void forget_formats();

 private:
  struct Sender {
    LineStream stream{};
    uint64_t last_used = 0;
  };
  using Senders = std::map<std::string, Sender, std::less<>>;

  bool read_record(SegmentReader& reader);
  void forget_idle_senders();
  std::string take(Senders::iterator sender, const engine::Pipeline& pipeline, LineStream::More more,
                   LineBlock& block);

  Senders senders_;
  std::set<std::string, std::less<>> waiting_;  // the senders whose streams hold lines
  size_t waiting_bytes_ = 0;
  uint64_t records_ = 0;

  SegmentBlock segment_block_;
  size_t next_record_ = 0;
  bool has_ended_ = false;
  Senders::iterator current_;
  std::string_view rest_;  // of the current record
};

}  // namespace logsmelt::sources
