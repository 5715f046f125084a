#include "sources/receive/sender_streams.h"

#include <algorithm>
#include <ranges>

#include "sources/receive/sender.h"

namespace logsmelt::sources {
namespace {

constexpr size_t kMostRememberedSenders = 2048;
constexpr size_t kMostWaitingSenders = kMostRememberedSenders / 2;
constexpr size_t kMostWaitingBytes = size_t{16} << 20;

}  // namespace

std::optional<std::string> SenderStreams::next(SegmentReader& reader, const engine::Pipeline& pipeline,
                                               LineBlock& block) {
  while (!has_ended_ && waiting_bytes_ < kMostWaitingBytes && waiting_.size() < kMostWaitingSenders) {
    if (rest_.empty()) {
      has_ended_ = !read_record(reader);
      continue;
    }
    if (!waiting_.contains(current_->first)) waiting_.insert(current_->first);
    LineStream& stream = current_->second.stream;
    waiting_bytes_ += rest_.size();
    stream.add(rest_);
    waiting_bytes_ -= rest_.size();
    if (stream.is_full()) return take(current_, pipeline, LineStream::More::at_hand, block);
  }
  if (waiting_.empty()) {
    has_ended_ = false;
    segment_block_ = {};
    next_record_ = 0;
    return std::nullopt;
  }
  // The segment is deleted after its commit, so no line can wait for the next one.
  const auto size_of = [&](const std::string& name) { return senders_.at(name).stream.size(); };
  const auto chosen = has_ended_ ? waiting_.begin() : std::ranges::max_element(waiting_, {}, size_of);
  return take(senders_.find(*chosen), pipeline, LineStream::More::none, block);
}

bool SenderStreams::read_record(SegmentReader& reader) {
  while (next_record_ == segment_block_.records.size()) {
    next_record_ = 0;
    if (!reader.next(segment_block_)) return false;
  }
  const SentLines sent = SentLines::from(segment_block_.records[next_record_++]);
  rest_ = sent.lines;
  current_ = senders_.find(sent.sender);
  if (current_ == senders_.end()) {
    if (senders_.size() >= kMostRememberedSenders) forget_idle_senders();
    current_ = senders_.try_emplace(std::string(sent.sender)).first;
  }
  current_->second.last_used = ++records_;
  return true;
}

// Forgets the older half of those that hold no lines.
void SenderStreams::forget_idle_senders() {
  std::vector<uint64_t> uses;
  for (const auto& [name, sender] : senders_) {
    if (sender.stream.size() == 0) uses.push_back(sender.last_used);
  }
  const auto middle = uses.begin() + (std::ssize(uses) / 2);
  std::ranges::nth_element(uses, middle);
  std::erase_if(senders_, [&](const auto& each) {
    return each.second.stream.size() == 0 && each.second.last_used <= *middle;
  });
}

std::string SenderStreams::take(Senders::iterator sender, const engine::Pipeline& pipeline,
                                LineStream::More more, LineBlock& block) {
  LineStream& stream = sender->second.stream;
  waiting_bytes_ -= stream.size();
  stream.take(block, pipeline, more);
  waiting_bytes_ += stream.size();
  if (stream.size() == 0) waiting_.erase(sender->first);
  return sender->first;
}

void SenderStreams::forget_formats() {
  for (Sender& sender : senders_ | std::views::values) sender.stream.forget_format();
}

}  // namespace logsmelt::sources
