#pragma once

#include <map>
#include <set>
#include <shared_mutex>
#include <unordered_set>
#include <vector>

#include "lake/log_registry.h"
#include "sources/file/block_reader.h"

// An anchor is a hash of one stored line. The catalog files anchors under the day that is written in the
// line, so a log of new days is compared with nothing. A line that has an anchor's hash only suggests that
// its file shares lines with that log; overlap.h decides.
namespace logsmelt::sources {

// Any run of this many lines of a stored log has an anchor.
constexpr int64_t kLongRun = 100;

// The catalog stores this struct as it is: 12 bytes, little-endian.
struct Anchor {
  uint32_t sketch;    // of a few bytes of the line
  uint32_t checksum;  // of the line, and of the one before it if that was at hand
  uint32_t line;      // its number

  [[nodiscard]] uint64_t hash() const { return (uint64_t{sketch} << 32) | checksum; }
};

struct SampledAnchor {
  Anchor anchor;
  Day day;
  lake::AnchorGroup::Part part;
};

// Takes every kLongRun-th line, and a few more at the start and the end of the log.
std::vector<SampledAnchor> sample_anchors(const Block& block);
std::vector<lake::AnchorGroup> group_anchors(std::span<const SampledAnchor> anchors);

// Logs that a file may share lines with, each with the number of such a line in that log, or else 0.
using Suspects = std::map<lake::LogId, int64_t>;

// The anchors of the stored logs with one set of labels. It loads each day's when a block needs them.
class AnchorIndex {
 public:
  // `growing` is a stored log whose new lines are to be searched. Without it, the index is for whole files.
  AnchorIndex(lake::LogRegistry logs, lake::Labels labels, lake::LogId growing = lake::kNoLog)
      : logs_(logs), labels_(std::move(labels)), growing_(growing) {}

  [[nodiscard]] const lake::Labels& labels() const { return labels_; }
  // Call before each file, so that what has been committed since the last one is loaded.
  void refresh();
  // `sample` is the block's own anchors. Any thread may call it, while no other uses the catalog.
  Suspects search(const Block& block, std::span<const SampledAnchor> sample);

 private:
  struct Entry {
    Anchor anchor;
    lake::LogId log;

    [[nodiscard]] uint64_t hash() const { return anchor.hash(); }
  };

  struct LoadedDay {
    int64_t last_id = 0;
    std::vector<lake::LogId> without_anchors{};
  };

  void load(Day day);
  void search_lines(const Block& block, Suspects& suspects) const;

  lake::LogRegistry logs_;
  lake::Labels labels_;
  lake::LogId growing_;
  std::shared_mutex mutex_;  // guards what follows
  std::map<Day, LoadedDay> days_;
  std::set<Day> fresh_days_;
  std::vector<Entry> entries_;  // sorted by hash
  std::vector<bool> sketches_;  // a filter in front of `entries_`
  size_t least_entries_ = 0;    // those that one file needed, after the others were dropped
};

// The anchors of logs that have been read, but are not committed yet.
class UncommittedAnchors {
 public:
  void add(std::span<const SampledAnchor> anchors);
  [[nodiscard]] bool has_line_of(const Block& block) const;

 private:
  std::unordered_set<uint64_t> sketches_;
  std::unordered_set<uint64_t> hashes_;
};

}  // namespace logsmelt::sources
