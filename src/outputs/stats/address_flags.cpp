#include "outputs/stats/address_flags.h"

#include <algorithm>
#include <array>
#include <random>
#include <utility>

#include "core/keep_if.h"

namespace logsmelt::outputs {
namespace {

constexpr size_t kEntriesAtOnce = 64;

// Moves the used entries to the front of `slots`.
std::span<const AddressFlags::Entry> gather(std::span<AddressFlags::Entry> slots) {
  return slots.first(keep_if(slots, [](AddressFlags::Entry slot) { return slot.bits != 0; }));
}

}  // namespace

// Each table has its own seed. Otherwise entries copied from another table in slot order would cluster.
AddressFlags::AddressFlags(size_t memory, Take overflow)
    : memory_(memory),
      overflow_(std::move(overflow)),
      seed_(std::random_device{}()),
      slots_(16 * kEntriesAtOnce, Entry{}) {}

inline size_t AddressFlags::first_slot_of(uint32_t address) const {
  const uint64_t mixed = (address ^ seed_) * 0x9E3779B97F4A7C15;
  return (((mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93) >> 32) & (slots_.size() - 1);
}

void AddressFlags::put(std::span<const Entry> entries) {
  std::array<size_t, kEntriesAtOnce> homes{};
  const size_t last = slots_.size() - 1;
  Entry* slots = slots_.data();
  for (size_t first = 0; first < entries.size(); first += kEntriesAtOnce) {
    const auto block = entries.subspan(first, std::min(kEntriesAtOnce, entries.size() - first));
    for (size_t i = 0; i < block.size(); ++i) {
      homes[i] = first_slot_of(block[i].address);
      __builtin_prefetch(&slots[homes[i]], 1);
    }
    size_t added = 0;
    for (size_t i = 0; i < block.size(); ++i) {
      const Entry entry = block[i];
      size_t index = homes[i];
      // One branch tests for both an empty slot and a match, because it is unpredictable which comes first.
      while (std::min(slots[index].bits, slots[index].address ^ entry.address) != 0) {
        index = (index + 1) & last;
      }
      added += slots[index].bits == 0 ? 1 : 0;
      slots[index] = {.address = entry.address, .bits = slots[index].bits | entry.bits};
    }
    used_ += added;
  }
}

void AddressFlags::make_room(size_t entries) {
  if ((used_ + entries) * 3 <= slots_.size()) return;
  if (2 * bytes_of(slots_) <= memory_) {
    Buffer<Entry> old = std::exchange(slots_, Buffer<Entry>(2 * slots_.size(), Entry{}));
    used_ = 0;
    put(gather(old));
  } else if ((used_ + entries) * 4 > slots_.size() * 3) {
    drain(overflow_);
  }
}

void AddressFlags::add(std::span<const Entry> entries) {
  for (size_t first = 0; first < entries.size(); first += kEntriesAtOnce) {
    make_room(kEntriesAtOnce);
    put(entries.subspan(first, std::min(kEntriesAtOnce, entries.size() - first)));
  }
}

void AddressFlags::drain(const Take& take) {
  take(gather(slots_));
  std::ranges::fill(slots_, Entry{});
  used_ = 0;
}

}  // namespace logsmelt::outputs
