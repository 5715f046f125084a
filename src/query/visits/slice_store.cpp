#include "query/visits/slice_store.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/bytes.h"
#include "core/error.h"
#include "io/temporary_file.h"

namespace logsmelt::query {
namespace {

constexpr uint64_t kRowsPerBucket = 4096;  // so that a bucket stays in the CPU's cache

}  // namespace

SliceStore::SliceStore(Day day, Millis gap, int64_t rows, size_t memory)
    : origin_(day * kMillisPerDay),
      gap_(gap),
      bucket_bits_(std::min(std::bit_width(static_cast<uint64_t>(rows) / kRowsPerBucket), kMaxBucketBits)),
      memory_left_(memory) {}

void SliceStore::add(std::span<const SlicePart> parts) {
  Run run{.starts = std::vector<uint32_t>(buckets() + 1), .parts = {}};
  for (const SlicePart& part : parts) ++run.starts[bucket_of(part.client) + 1];
  std::partial_sum(run.starts.begin(), run.starts.end(), run.starts.begin());
  std::vector<uint32_t> next = run.starts;
  run.parts.resize(parts.size());
  for (const SlicePart& part : parts) run.parts[next[bucket_of(part.client)]++] = part;

  const std::scoped_lock lock(mutex_);
  if (parts.size_bytes() <= memory_left_) {
    memory_left_ -= parts.size_bytes();
  } else {
    if (!file_) file_ = io::make_unlinked_file();
    file_->write(bytes_in(std::span(run.parts)));
    run.offset = std::exchange(file_size_, file_size_ + parts.size_bytes());
    run.parts = Buffer<SlicePart>();
  }
  runs_.push_back(std::move(run));
}

std::span<const SlicePart> SliceStore::load(size_t bucket, Scratch& scratch) const {
  const auto size_in = [&](const Run& run) { return run.starts[bucket + 1] - run.starts[bucket]; };
  size_t size = 0;
  for (const Run& run : runs_) size += size_in(run);
  if (scratch.loaded.size() < size) scratch.loaded.resize(size);
  for (SlicePart* next = scratch.loaded.data(); const Run& run : runs_) {
    if (run.parts.empty() && file_) {
      const std::span into(reinterpret_cast<char*>(next), size_in(run) * sizeof(SlicePart));
      ensure(file_->read_at(run.offset + (run.starts[bucket] * sizeof(SlicePart)), into) == into.size());
    } else {
      std::ranges::copy(std::span(run.parts).subspan(run.starts[bucket], size_in(run)), next);
    }
    next += size_in(run);
  }
  return std::span(scratch.loaded).first(size);
}

// Clients are hashes, so one pass over their next bits leaves little to sort.
void SliceStore::sort(std::span<const SlicePart> parts, Scratch& scratch) const {
  const int bits = std::bit_width(parts.size() | 1);
  const auto bin_of = [&](const SlicePart& part) { return (part.client << bucket_bits_) >> (64 - bits); };
  scratch.bins.assign((size_t{1} << bits) + 1, 0);
  for (const SlicePart& part : parts) ++scratch.bins[bin_of(part) + 1];
  std::partial_sum(scratch.bins.begin(), scratch.bins.end(), scratch.bins.begin());
  scratch.sorted.resize(parts.size());
  for (const SlicePart& part : parts) scratch.sorted[scratch.bins[bin_of(part)]++] = &part;
  for (uint32_t begin = 0; const uint32_t end : scratch.bins) {
    if (end > begin + 1) {
      std::sort(scratch.sorted.begin() + begin, scratch.sorted.begin() + end,
                [](const SlicePart* a, const SlicePart* b) {
                  return a->client != b->client ? a->client < b->client : a->first < b->first;
                });
    }
    begin = end;
  }
}

void SliceStore::read(size_t bucket, Scratch& scratch, const std::function<void(Client)>& visit) const {
  sort(load(bucket, scratch), scratch);
  for (std::span<const SlicePart* const> rest = scratch.sorted; !rest.empty();) {
    scratch.slices.clear();
    Millis period_end = INT64_MIN;
    size_t count = 0;
    for (; count < rest.size() && rest[count]->client == rest.front()->client; ++count) {
      const Millis time = origin_ + rest[count]->first;
      if (time >= period_end) {
        period_end = round_down(time, gap_) + gap_;
        scratch.slices.emplace_back();
      }
      scratch.slices.back().add(*rest[count]);
    }
    visit({.slices = scratch.slices, .parts = rest.first(count)});
    rest = rest.subspan(count);
  }
}

}  // namespace logsmelt::query
