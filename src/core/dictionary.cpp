#include "core/dictionary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/bytes.h"
#include "core/error.h"

namespace logsmelt {
namespace {

constexpr size_t kInitialSlots = 256;
// a table this small stays in the CPU cache, so prefetching does not help
constexpr size_t kCachedSlots = 4096;
constexpr size_t kFewValues = 16;

// In a column such as `method`, a value is usually the same as the one before.
void add_runs(Dictionary& dictionary, std::span<const std::string_view> values, std::span<Code> codes) {
  std::string_view last;
  Code code = kNullCode;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!same_bytes(values[i], last)) code = dictionary.add(last = values[i]);
    codes[i] = code;
  }
}

}  // namespace

// Clients control the text, so they must not be able to predict the hash seed.
Dictionary::Dictionary(bool distinct, uint64_t epoch)
    : slots_(distinct ? kInitialSlots : 0, Slot{}), seed_(reinterpret_cast<uintptr_t>(this)), epoch_(epoch) {
  append({});
}

void Dictionary::clear() {
  used_ = sizeof(Header);
  offsets_.resize(1);
  std::ranges::fill(slots_, Slot{});
  ++epoch_;
}

inline uint32_t Dictionary::hash(std::string_view value) const {
  return static_cast<uint32_t>(XXH3_64bits_withSeed(value.data(), value.size(), seed_));
}

[[gnu::noinline]] void Dictionary::reserve_text(size_t end) {
  if (end > UINT32_MAX) throw failure("a column holds more than 4 GB of distinct text");
  Buffer<char> grown(std::bit_ceil(end));
  std::ranges::copy(std::span(arena_).first(used_), grown.data());
  arena_ = std::move(grown);
}

Code Dictionary::take_all(const Dictionary& other) {
  const auto values = std::span(other.arena_).first(other.used_).subspan(sizeof(Header));
  if (used_ + values.size() > arena_.size()) reserve_text(used_ + values.size());
  std::ranges::copy(values, arena_.data() + used_);
  const size_t first = size();
  offsets_.resize(first + other.size() - 1);
  const auto shift = static_cast<uint32_t>(used_ - sizeof(Header));
  std::ranges::transform(std::span(other.offsets_).subspan(1), offsets_.data() + first,
                         [shift](uint32_t offset) { return offset + shift; });
  used_ += values.size();
  return static_cast<Code>(first - 1);
}

[[gnu::noinline]] Code Dictionary::append(std::string_view value) {
  const size_t end = used_ + sizeof(Header) + value.size();
  if (end > arena_.size()) reserve_text(end);
  const Header header{.code = static_cast<Code>(offsets_.size()),
                      .size = static_cast<uint32_t>(value.size())};
  std::memcpy(&arena_[used_], &header, sizeof header);
  std::ranges::copy(value, arena_.data() + used_ + sizeof header);
  offsets_.push_back(static_cast<uint32_t>(used_));
  used_ = end;
  return header.code;
}

[[gnu::always_inline]] inline Code Dictionary::find_or_add(std::string_view value, uint32_t hash) {
  const size_t mask = slots_.size() - 1;
  for (size_t index = hash & mask;; index = (index + 1) & mask) {
    Slot& slot = slots_[index];
    if (slot.offset == 0) [[unlikely]] {
      const Code code = append(value);
      slot = {.hash = hash, .offset = offsets_[code]};
      return code;
    }
    if (slot.hash != hash) continue;
    if (same_bytes(value_at(slot.offset), value)) return header_at(slot.offset).code;
  }
}

[[gnu::noinline]] void Dictionary::reserve_slots(size_t values) {
  const size_t wanted = (size() + values) * 2;
  if (wanted <= slots_.size()) return;
  Buffer<Slot> grown(std::bit_ceil(wanted), Slot{});
  const size_t mask = grown.size() - 1;
  for (const Slot& slot : slots_) {
    if (slot.offset == 0) continue;
    size_t index = slot.hash & mask;
    while (grown[index].offset != 0) index = (index + 1) & mask;
    grown[index] = slot;
  }
  slots_ = std::move(grown);
}

Code Dictionary::add(std::string_view value) {
  if (value.empty()) return kNullCode;
  if (!distinct()) return append(value);
  if (size() * 2 >= slots_.size()) reserve_slots(1);
  return find_or_add(value, hash(value));
}

[[gnu::flatten]] void Dictionary::add_all(std::span<const std::string_view> values, std::span<Code> codes) {
  if (!distinct()) {
    std::ranges::transform(values, codes.begin(),
                           [&](std::string_view value) { return value.empty() ? kNullCode : append(value); });
    return;
  }
  if (size() <= kFewValues) {
    add_runs(*this, values, codes);
    return;
  }
  // A lookup misses the cache twice, at the slot and at the text. Running each stage for a whole block of
  // values lets those misses overlap.
  constexpr size_t kBlock = 64;
  std::array<uint32_t, kBlock> hashes{};
  for (size_t first = 0; first < values.size(); first += kBlock) {
    const auto block = values.subspan(first, std::min(kBlock, values.size() - first));
    reserve_slots(block.size());
    const size_t mask = slots_.size() - 1;
    for (size_t i = 0; i < block.size(); ++i) {
      hashes[i] = block[i].empty() ? 0 : hash(block[i]);
      __builtin_prefetch(&slots_[hashes[i] & mask]);
    }
    if (slots_.size() > kCachedSlots) {
      for (size_t i = 0; i < block.size(); ++i) {
        // After a collision the value is most often in the next slot, which is on the same cache line.
        const size_t index = hashes[i] + (slots_[hashes[i] & mask].hash == hashes[i] ? 0 : 1);
        const char* entry = &arena_[slots_[index & mask].offset];
        const size_t last = sizeof(Header) + block[i].size() - 1;
        __builtin_prefetch(entry);
        __builtin_prefetch(entry + std::min<size_t>(last, 64));
        if (last > 64) __builtin_prefetch(entry + std::min<size_t>(last, 128));
      }
    }
    for (size_t i = 0; i < block.size(); ++i) {
      codes[first + i] = block[i].empty() ? kNullCode : find_or_add(block[i], hashes[i]);
    }
  }
}

}  // namespace logsmelt
