#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/batch.h"

// These filters have no branch on the test, which is faster when its result cannot be predicted.
namespace logsmelt {

// Moves the items that pass to the front, in order, and returns their number. It tests each item once.
size_t keep_if(auto& items, auto passes) {
  auto* next = items.data();
  for (const auto item : items) {
    *next = item;
    next += passes(item) ? 1 : 0;
  }
  return static_cast<size_t>(next - items.data());
}

// Fills `rows` with those whose flag is 1. Every other flag must be 0.
inline void list_flagged_rows(std::span<const uint8_t> flags, Buffer<Row>& rows) {
  rows.resize(flags.size());
  Row* next = rows.data();
  for (Row row = 0; const uint8_t flag : flags) {
    *next = row++;
    next += flag;
  }
  rows.resize(static_cast<size_t>(next - rows.data()));
}

}  // namespace logsmelt
