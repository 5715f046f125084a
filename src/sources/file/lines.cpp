#include "sources/file/lines.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "engine/error_log/messages.h"
#include "sources/file/input_error.h"

namespace logsmelt::sources {
namespace {

std::optional<uint64_t> bytes_left(const io::Input& input) {
  constexpr uint64_t kUsualCompressionRatio = 10;
  return input.stored_size().transform([&](uint64_t size) {
    return input.is_compressed() ? size * kUsualCompressionRatio : size - input.stored_bytes_read();
  });
}

BlockReader::Options reader_options(const engine::Pipeline& pipeline, const Admission& admission,
                                    const LineOptions& options) {
  BlockReader::Options reader{.longest_record = pipeline.grammar.max_record_size,
                              .first_line = options.first_line,
                              .state = ReadingState::decode(options.header),
                              .is_finished = options.is_finished,
                              .should_yield = options.should_yield};
  if (!admission.wrapping.seen.empty() &&
      pipeline.grammar.layouts[admission.layouts.front()].format.is_w3c()) {
    reader.holds_header = std::bind_front(engine::holds_header, std::cref(pipeline));
  }
  if (admission.wrapping.may_have_parts()) {
    reader.whole_lines = std::bind_front(engine::unwrap::whole_lines, std::cref(pipeline.grammar),
                                         std::cref(admission.layouts));
  } else {
    reader.state.broken.clear();
  }
  if (pipeline.error_table && !admission.wrapping.is_plain()) {
    reader.whole_messages = [&](std::span<const std::string_view> lines, bool more_is_ready) {
      return engine::error_log::whole_messages(lines, admission.wrapping.is_error_log, more_is_ready);
    };
  }
  return reader;
}

// The engine skips blank lines. A header stays, because the lines after it need it.
void blank_shared_lines(Block& block, std::span<const lake::SharedLines> shared, const BlockReader& reader) {
  const int64_t end = block.first_line + std::ssize(block.lines);
  auto range = std::ranges::upper_bound(shared, block.first_line, {}, &lake::SharedLines::end);
  for (; range != shared.end() && range->first < end; ++range) {
    for (int64_t number = std::max(range->first, block.first_line); number < std::min(range->end, end);
         ++number) {
      std::string_view& line = block.lines[static_cast<size_t>(number - block.first_line)];
      if (!reader.is_header_line(line)) line = line.substr(0, 0);
    }
  }
}

struct BlockPosition {
  Checksums checksums{};
  std::vector<SampledAnchor> anchors{};
};

BlockPosition position_of(const Block& block, uint64_t offset, const LineOptions& options) {
  BlockPosition position{.anchors = sample_anchors(block)};
  if (options.stored_anchors != nullptr) {
    Suspects suspects = options.stored_anchors->search(block, position.anchors);
    suspects.erase(options.log_id.value_or(lake::kNoLog));
    if (!suspects.empty()) throw MayBeStored();
  }
  append_checksums(block, offset, position.checksums, options.cuts);
  return position;
}

}  // namespace

LinesRead read_lines(runtime::PipelineInstance& instance, const Admission& admission,
                     const LineOptions& options) {
  io::Input& input = *admission.input;
  const std::optional<uint64_t> bytes = bytes_left(input);
  BlockReader reader(input, reader_options(instance.pipeline(), admission, options));
  std::mutex mutex;
  std::map<uint64_t, BlockPosition> by_block;
  const auto task = [&](runtime::Worker& worker) {
    for (Block block; with_input_errors([&] { return reader.next(block); });) {
      if (options.checksums_from) {
        blank_shared_lines(block, options.shared, reader);
        BlockPosition position = position_of(block, *options.checksums_from, options);
        const std::scoped_lock lock(mutex);
        by_block.emplace(block.index, std::move(position));
      }
      worker.process({.index = block.index,
                      .records = {.texts = block.lines,
                                  .source = input.name(),
                                  .first_position = block.first_line,
                                  .log_id = options.log_id,
                                  .header = block.state.header,
                                  .labels = options.labels},
                      .layouts = &admission.layouts,
                      .wrapping = admission.wrapping,
                      .broken = block.state.broken,
                      .pruned_before = options.pruned_before});
      if (options.progress) options.progress(input.stored_bytes_read());
    }
  };
  instance.read(
      {.bytes = bytes, .task = task, .cancel = [&] { reader.close(); }, .is_partial = options.is_partial});
  if (instance.has_records()) instance.note_once(admission.note);

  LinesRead read{.header = reader.state().encode(),
                 .pending_bytes = reader.pending_bytes(),
                 .ended_early = reader.ended_early()};
  for (const auto& [index, position] : by_block) {
    read.checksums.append_range(position.checksums);
    read.anchors.append_range(position.anchors);
  }
  return read;
}

}  // namespace logsmelt::sources
