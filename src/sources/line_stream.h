#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/buffer.h"
#include "core/deadline.h"
#include "engine/pipeline.h"
#include "runtime/chunk.h"

namespace logsmelt::sources {

// Some lines of a stream, and how to read them. A worker reuses it.
struct LineBlock {
  std::string text;
  Buffer<uint32_t> newlines;
  std::vector<std::string_view> lines;
  int64_t first_line = 1;
  std::string header;
  engine::parse::LayoutOrder layouts;
  engine::unwrap::Wrapping wrapping;
  engine::unwrap::BrokenStreams broken;
  std::string note;  // for the user, if this block has shown the stream's format

  // `base` has the chunk's index, source and log.
  [[nodiscard]] runtime::Chunk chunk(runtime::Chunk base) const;
};

// The lines of one pipe or one sender. Unlike a file, it may mix formats and change them at any time, so its
// format is chosen again whenever some lines do not fit.
class LineStream {
 public:
  // Whether more lines can follow. An unfinished error message or split line waits for them.
  enum class More : uint8_t { at_hand, later, none };

  // Moves whole lines from the front of `lines`, until a block is full. They end with a newline.
  void add(std::string_view& lines);
  [[nodiscard]] size_t size() const { return pending_.size(); }
  [[nodiscard]] bool is_full() const { return pending_.size() >= held_ + kBlockSize; }
  // The block may be left with no lines.
  void take(LineBlock& block, const engine::Pipeline& pipeline, More more);

  // For another pipeline.
  void forget_format();

 private:
  static constexpr size_t kBlockSize = size_t{256} << 10;

  [[nodiscard]] std::vector<size_t> misfits_in(const LineBlock& block,
                                               const engine::Pipeline& pipeline) const;
  void choose_format(LineBlock& block, const engine::Pipeline& pipeline);
  size_t count_whole(const LineBlock& block, const engine::Pipeline& pipeline, More more);
  void note_header(const LineBlock& block, const engine::Pipeline& pipeline);

  std::string pending_;
  size_t held_ = 0;             // the bytes of `pending_` that were left over from the last block
  std::vector<size_t> starts_;  // where additions to `pending_` begin; each may be in another format
  int64_t next_line_ = 1;
  std::string header_;
  engine::parse::LayoutOrder layouts_;
  engine::unwrap::Wrapping wrapping_;
  engine::unwrap::BrokenStreams broken_;
  std::vector<std::string> examples_;  // a few lines of each format so far, for the next sample
  Deadline sampled_until_{std::chrono::seconds(0)};
};

}  // namespace logsmelt::sources
