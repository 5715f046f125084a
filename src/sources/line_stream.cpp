#include "sources/line_stream.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "engine/error_log/messages.h"
#include "engine/parse/coverage.h"
#include "engine/sample.h"
#include "io/lines.h"

namespace logsmelt::sources {
namespace {

constexpr size_t kExamplesOfFormat = 8;

struct Examples {
  std::vector<std::string> records;
  bool are_enough = false;  // to trust the choice of format
};

Examples examples_in(const engine::Sample& sample, const engine::parse::Grammar& grammar) {
  constexpr size_t kMostBytes = size_t{32} << 10;
  Examples examples;
  std::map<size_t, size_t> by_layout;
  size_t bytes = 0;
  for (const engine::Sample::Line& line : sample.lines()) {
    const auto match = engine::parse::match_line(grammar, sample.layouts(), line.text, line.header);
    if (match.mismatch) continue;
    const size_t count = ++by_layout[match.layout];
    examples.are_enough |= count >= kExamplesOfFormat;
    if (count > kExamplesOfFormat || bytes + line.record.size() > kMostBytes) continue;
    bytes += examples.records.emplace_back(line.record).size();
  }
  return examples;
}

void split_into_lines(LineBlock& block) {
  const size_t size = block.text.size();
  block.text.append(kRecordPadding, '\0');
  const std::string_view text(block.text.data(), size);
  io::find_newlines(text, block.newlines);
  block.lines.clear();
  size_t begin = 0;
  for (const size_t end : block.newlines) {
    block.lines.push_back(io::clean_line(text.substr(begin, end - begin)));
    begin = end + 1;
  }
}

}  // namespace

runtime::Chunk LineBlock::chunk(runtime::Chunk base) const {
  base.records.texts = lines;
  base.records.first_position = first_line;
  base.records.header = header;
  base.layouts = &layouts;
  base.wrapping = wrapping;
  base.broken = broken;
  return base;
}

void LineStream::add(std::string_view& lines) {
  constexpr size_t kMostStarts = 64;
  const size_t room = is_full() ? 0 : held_ + kBlockSize - pending_.size();
  const size_t size = std::min(lines.find('\n', room), lines.size() - 1) + 1;
  if (starts_.size() < kMostStarts) starts_.push_back(pending_.size());
  if (pending_.capacity() < pending_.size() + size + kRecordPadding) {
    pending_.reserve(pending_.size() + size + kRecordPadding);
  }
  pending_.append(lines.substr(0, size));
  lines.remove_prefix(size);
}

void LineStream::take(LineBlock& block, const engine::Pipeline& pipeline, More more) {
  const size_t size = pending_.size();
  block.text.swap(pending_);
  split_into_lines(block);
  block.note.clear();
  choose_format(block, pipeline);
  block.first_line = next_line_;
  block.header = header_;
  block.layouts = layouts_;
  block.wrapping = wrapping_;
  block.broken = broken_;

  const size_t whole = count_whole(block, pipeline, more);
  const size_t end = whole == 0 ? 0 : block.newlines[whole - 1] + 1;
  pending_.assign(block.text, end, size - end);
  pending_.shrink_to_fit();  // there may be thousands of idle streams
  held_ = pending_.size();
  starts_.clear();
  block.lines.resize(whole);
  next_line_ += std::ssize(block.lines);
  note_header(block, pipeline);
}

void LineStream::forget_format() {
  layouts_.clear();
  sampled_until_ = Deadline(std::chrono::seconds(0));
}

// Testing a line takes much longer than reading it, so only some are tested.
std::vector<size_t> LineStream::misfits_in(const LineBlock& block, const engine::Pipeline& pipeline) const {
  constexpr size_t kProbes = 16;
  constexpr size_t kMostMisfits = 4;
  std::vector<size_t> rows;
  if (layouts_.empty()) return rows;
  for (const size_t start : starts_) {
    rows.push_back(
        static_cast<size_t>(std::ranges::lower_bound(block.newlines, start) - block.newlines.begin()));
  }
  const size_t stride = (block.lines.size() / kProbes) | 1;  // odd, in case two logs take turns
  for (size_t row = 0; row < block.lines.size(); row += stride) rows.push_back(row);

  std::vector<size_t> misfits;
  for (const size_t row : rows) {
    if (misfits.size() == kMostMisfits) break;
    if (!misfits.empty() && row - misfits.back() < kExamplesOfFormat) continue;
    if (engine::needs_new_sample(pipeline, layouts_, wrapping_, std::span(block.lines).subspan(row, 1),
                                 header_)) {
      misfits.push_back(row);
    }
  }
  return misfits;
}

void LineStream::choose_format(LineBlock& block, const engine::Pipeline& pipeline) {
  constexpr size_t kFirstSample = 1000;
  constexpr size_t kLaterSample = 64;
  const std::vector<size_t> misfits = misfits_in(block, pipeline);
  if (misfits.empty() && !sampled_until_.has_passed()) return;

  std::vector<std::string_view> lines{header_};
  lines.append_range(examples_);
  const size_t first = std::min(layouts_.empty() ? kFirstSample : kLaterSample, block.lines.size());
  // Wrappers are learned mostly from the start of a sample.
  for (const size_t row : misfits) {
    if (row < first) continue;
    lines.insert_range(lines.begin() + 1,
                       block.lines | std::views::drop(row) | std::views::take(kExamplesOfFormat));
  }
  lines.append_range(std::span(block.lines).first(first));
  const engine::Sample sample(pipeline, {}, lines);
  layouts_ = sample.layouts();
  const bool was_console = std::exchange(wrapping_, sample.wrapping()).is_console;
  wrapping_.is_console |= was_console;  // only the start of a container shows it

  Examples examples = examples_in(sample, pipeline.grammar);
  if (examples_.empty())
    block.note = engine::parse::describe_coverage(pipeline.grammar, layouts_, sample.texts());
  examples_ = std::move(examples.records);
  // Even a format that fits is sampled again, because the server's offset from UTC can change.
  sampled_until_ = Deadline(std::chrono::minutes(examples.are_enough ? 10 : 0));
}

size_t LineStream::count_whole(const LineBlock& block, const engine::Pipeline& pipeline, More more) {
  constexpr size_t kMostHeld = size_t{4} << 20;
  std::span<const std::string_view> lines = block.lines;
  if (more != More::none && held_ < kMostHeld && pipeline.error_table && !wrapping_.is_plain()) {
    lines =
        lines.first(engine::error_log::whole_messages(lines, wrapping_.is_error_log, more == More::at_hand));
  }
  if (!wrapping_.may_have_parts()) return lines.size();
  return engine::unwrap::whole_lines(pipeline.grammar, layouts_, lines, broken_, more != More::none);
}

void LineStream::note_header(const LineBlock& block, const engine::Pipeline& pipeline) {
  const bool may_be_wrapped =
      !wrapping_.seen.empty() && !layouts_.empty() &&
      (pipeline.grammar.layouts[layouts_.front()].format.is_w3c() || examples_.empty());
  const auto last = std::ranges::find_last_if(block.lines, [&](std::string_view line) {
    return may_be_wrapped ? engine::holds_header(pipeline, line) : is_header(line);
  });
  if (!last.empty()) header_ = last.front();
}

}  // namespace logsmelt::sources
