#include "sources/file/anchors.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/bytes.h"
#include "core/checksum.h"
#include "engine/parse/directives.h"
#include "lake/overlap_registry.h"
#include "sources/file/line_time.h"

namespace logsmelt::sources {
namespace {

using AnchorPart = lake::AnchorGroup::Part;

constexpr size_t kShortestAnchorLine = 16;
constexpr size_t kSketchFilterSize = size_t{1} << 20;
constexpr Day kUndated = 0;

// It is computed for every line of a day that has anchors, so it reads only three words.
uint32_t sketch_of(std::string_view line) {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  const char* text = line.data();
  const uint64_t words = load<uint64_t>(text) + std::rotl(load<uint64_t>(text + (line.size() / 2)), 21) +
                         std::rotl(load<uint64_t>(text + std::min<size_t>(32, line.size() - 8)), 42);
  const uint64_t mixed = (words + line.size()) * kOdd;
  return static_cast<uint32_t>(((mixed ^ (mixed >> 32)) * kOdd) >> 32);
}

// Two servers often log the same health check, but seldom the same two lines in a row.
uint32_t checksum_with_previous(const Block& block, size_t index) {
  return checksum(block.lines[index], index == 0 ? 0 : checksum(block.lines[index - 1]));
}

// The hashes that an anchor of this line may have.
std::array<uint64_t, 2> hashes_of(const Block& block, size_t index, uint64_t sketch) {
  return {(sketch << 32) | checksum(block.lines[index]),
          (sketch << 32) | checksum_with_previous(block, index)};
}

// All of a CDN's logs have the same directives, so each would be compared with every other.
bool can_be_anchor(std::string_view line) {
  return line.size() >= kShortestAnchorLine && !engine::parse::is_directive(line);
}

// The days of the sample and of the block's ends, and those that a quiet site's lines between them may have.
std::vector<Day> days_to_search(const Block& block, std::span<const SampledAnchor> sample) {
  constexpr Day kLongestGap = 32;
  const auto first =
      std::ranges::find_if_not(block.lines.begin(), block.lines.end() - 1, engine::parse::is_directive);
  std::vector<Day> seen{day_in_line(*first).value_or(kUndated),
                        day_in_line(block.lines.back()).value_or(kUndated)};
  for (const SampledAnchor& anchor : sample) seen.push_back(anchor.day);
  std::ranges::sort(seen);
  std::vector<Day> days{seen.front()};
  for (const Day day : seen) {
    if (day - days.back() > kLongestGap) days.push_back(day);
    while (days.back() < day) days.push_back(days.back() + 1);
  }
  return days;
}

}  // namespace

std::vector<SampledAnchor> sample_anchors(const Block& block) {
  std::vector<SampledAnchor> sample;
  const int64_t end = block.first_line + std::ssize(block.lines);
  const auto take = [&](int64_t number, AnchorPart part) {
    if (number < block.first_line) return;
    const auto line_at = [&](int64_t at) { return block.lines[static_cast<size_t>(at - block.first_line)]; };
    while (number < end && engine::parse::is_directive(line_at(number))) ++number;
    // The next line stands in for a blank one.
    for (const int64_t last = std::min(number + 2, end); number < last; ++number) {
      const auto index = static_cast<size_t>(number - block.first_line);
      const std::string_view line = block.lines[index];
      if (!can_be_anchor(line)) continue;
      const bool is_first = index == 0 || engine::parse::is_directive(block.lines[index - 1]);
      sample.push_back(
          {.anchor = {.sketch = sketch_of(line),
                      .checksum = is_first ? checksum(line) : checksum_with_previous(block, index),
                      .line = static_cast<uint32_t>(number)},
           .day = day_in_line(line).value_or(kUndated),
           .part = part});
      return;
    }
  };
  for (int64_t number = 1; number < kLongRun; number *= 2) take(number, AnchorPart::start);
  for (int64_t number = (block.first_line + kLongRun - 1) / kLongRun * kLongRun; number < end;
       number += kLongRun) {
    take(number, AnchorPart::middle);
  }
  if (block.is_full) return sample;
  for (const int64_t back : {1, 4, 16, 48}) take(end - back, AnchorPart::end);
  return sample;
}

std::vector<lake::AnchorGroup> group_anchors(std::span<const SampledAnchor> anchors) {
  std::map<std::pair<Day, AnchorPart>, std::string> bytes;
  for (const SampledAnchor& each : anchors) bytes[{each.day, each.part}] += bytes_in(each.anchor);
  std::vector<lake::AnchorGroup> groups;
  groups.reserve(bytes.size());
  for (auto& [key, text] : bytes) {
    groups.push_back({.day = key.first, .part = key.second, .anchors = std::move(text)});
  }
  return groups;
}

void AnchorIndex::refresh() {
  constexpr size_t kMostEntries = 250'000;
  fresh_days_.clear();
  // A busy day alone may have more, and must not be loaded again for each of its files.
  if (least_entries_ == 0) least_entries_ = entries_.size();
  if (entries_.size() < least_entries_ + kMostEntries) return;
  least_entries_ = 0;
  days_.clear();
  entries_.clear();
  sketches_.clear();
}

void AnchorIndex::load(Day day) {
  if (!fresh_days_.insert(day).second) return;
  const lake::OverlapRegistry overlaps = logs_.overlaps();
  const auto [known, is_new] = days_.try_emplace(day);
  LoadedDay& loaded = known->second;
  if (is_new && growing_ == lake::kNoLog) loaded.without_anchors = overlaps.without_anchors(labels_, day);
  const auto before = std::ssize(entries_);
  for (const auto& [id, log, bytes] : overlaps.anchors(labels_, day, loaded.last_id, growing_)) {
    loaded.last_id = id;
    sketches_.resize(kSketchFilterSize);
    for (size_t at = 0; at + sizeof(Anchor) <= bytes.size(); at += sizeof(Anchor)) {
      entries_.push_back({.anchor = logsmelt::load<Anchor>(&bytes[at]), .log = log});
      sketches_[entries_.back().anchor.sketch % kSketchFilterSize] = true;
    }
  }
  std::ranges::sort(entries_.begin() + before, entries_.end(), {}, &Entry::hash);
  std::ranges::inplace_merge(entries_, entries_.begin() + before, {}, &Entry::hash);
}

void AnchorIndex::search_lines(const Block& block, Suspects& suspects) const {
  std::array<uint64_t, 2> last_hashes{};
  for (size_t index = 0; index < block.lines.size(); ++index) {
    const std::string_view line = block.lines[index];
    if (line.size() < kShortestAnchorLine) continue;
    const uint64_t sketch = sketch_of(line);
    if (!sketches_[sketch % kSketchFilterSize] || !can_be_anchor(line)) continue;
    const std::array hashes = hashes_of(block, index, sketch);
    // A repeated line may have thousands of anchors.
    if (std::exchange(last_hashes, hashes) == hashes) continue;
    for (const uint64_t hash : hashes) {
      for (const Entry& entry : std::ranges::equal_range(entries_, hash, {}, &Entry::hash)) {
        int64_t& number = suspects[entry.log];
        if (number == 0) number = entry.anchor.line;
      }
    }
  }
}

Suspects AnchorIndex::search(const Block& block, std::span<const SampledAnchor> sample) {
  Suspects suspects;
  if (block.lines.empty()) return suspects;
  const std::vector<Day> days = days_to_search(block, sample);
  std::shared_lock reading(mutex_);
  if (!std::ranges::all_of(days, [&](Day day) { return fresh_days_.contains(day); })) {
    reading.unlock();
    {
      const std::scoped_lock writing(mutex_);
      for (const Day day : days) load(day);
    }
    reading.lock();
  }
  bool has_anchors = false;
  for (const Day day : days) {
    const LoadedDay& loaded = days_.at(day);
    has_anchors |= loaded.last_id != 0;
    for (const lake::LogId log : loaded.without_anchors) suspects.emplace(log, 0);
  }
  if (has_anchors) search_lines(block, suspects);
  return suspects;
}

void UncommittedAnchors::add(std::span<const SampledAnchor> anchors) {
  for (const SampledAnchor& each : anchors) {
    sketches_.insert(each.anchor.sketch);
    hashes_.insert(each.anchor.hash());
  }
}

bool UncommittedAnchors::has_line_of(const Block& block) const {
  for (size_t index = 0; index < block.lines.size(); ++index) {
    if (!can_be_anchor(block.lines[index])) continue;
    const uint64_t sketch = sketch_of(block.lines[index]);
    if (!sketches_.contains(sketch)) continue;
    const std::array hashes = hashes_of(block, index, sketch);
    if (hashes_.contains(hashes[0]) || hashes_.contains(hashes[1])) return true;
  }
  return false;
}

}  // namespace logsmelt::sources
