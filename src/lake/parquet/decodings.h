#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// Parquet decodings for whole arrays: the reverse of encodings.h. Each fills all of `out`, or returns false
// because the bytes are damaged.
namespace logsmelt::lake {

bool get_packed(std::string_view bytes, unsigned width, std::span<uint32_t> out);
bool get_hybrid(std::string_view bytes, unsigned width, std::span<uint32_t> out);
// Whether such bytes begin with a run of at least `count` times `value`, which must fit in a byte.
bool begins_with_run(std::string_view bytes, uint8_t value, size_t count);
bool get_deltas(std::string_view bytes, std::span<int64_t> out);
// The texts point into `bytes`.
bool get_texts(std::string_view bytes, std::span<std::string_view> out);

}  // namespace logsmelt::lake
