#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/buffer.h"
#include "core/file.h"
#include "query/visits/activity.h"

namespace logsmelt::query {

// Holds the parts of a day's slices, in buckets by client. What does not fit in `memory` goes to a temporary
// file. Threads may add at once, and afterwards read at once.
class SliceStore {
 public:
  // One client's day. Both lists are in order of time.
  struct Client {
    std::span<Activity> slices;
    std::span<const SlicePart* const> parts;
  };
  // What a thread needs to read a bucket.
  struct Scratch {
    Buffer<SlicePart> loaded;  // it never shrinks
    std::vector<const SlicePart*> sorted;
    Buffer<uint32_t> bins;
    std::vector<Activity> slices;
  };

  static constexpr int kMaxBucketBits = 8;

  SliceStore(Day day, Millis gap, int64_t rows, size_t memory);

  [[nodiscard]] size_t buckets() const { return size_t{1} << bucket_bits_; }
  // A later bucket has higher clients.
  [[nodiscard]] size_t bucket_of(uint64_t client) const { return (client >> 1) >> (63 - bucket_bits_); }

  void add(std::span<const SlicePart> parts);
  // Visits the bucket's clients in ascending order.
  void read(size_t bucket, Scratch& scratch, const std::function<void(Client)>& visit) const;

 private:
  // The parts of one call of add(), by bucket.
  struct Run {
    std::vector<uint32_t> starts;
    Buffer<SlicePart> parts;  // empty if they are in the file
    uint64_t offset = 0;
  };

  std::span<const SlicePart> load(size_t bucket, Scratch& scratch) const;
  void sort(std::span<const SlicePart> parts, Scratch& scratch) const;

  Millis origin_;
  Millis gap_;
  int bucket_bits_;
  std::mutex mutex_;
  size_t memory_left_;
  std::vector<Run> runs_;
  std::optional<File> file_;
  uint64_t file_size_ = 0;
};

}  // namespace logsmelt::query
