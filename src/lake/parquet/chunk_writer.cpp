#include "lake/parquet/chunk_writer.h"

#include <arrow/buffer.h>
#include <arrow/memory_pool.h>
#include <parquet/column_page.h>
#include <parquet/column_writer.h>
#include <parquet/metadata.h>
#include <zstd.h>

#include <cmath>

#include "core/error.h"
#include "core/keep_if.h"
#include "core/vectorized.h"
#include "lake/parquet/arrow.h"
#include "lake/parquet/int96.h"

namespace logsmelt::lake {
namespace {

constexpr size_t kPageEntries = 131072;
constexpr size_t kPageBytes = size_t{1} << 20;

bool is_value(int64_t number) {
  return number != kNullInteger;
}
bool is_value(double number) {
  return !std::isnan(number);
}
bool is_value(Code code) {
  return code != kNullCode;
}

// A reader holds a whole dictionary in memory, twice over, but only one page of plain values.
bool has_long_rare_values(const Dictionary& dictionary, std::span<const Code> codes) {
  constexpr size_t kLongValue = 4096;
  if (dictionary.memory() < 4 * kPageBytes || dictionary.memory() / dictionary.size() < kLongValue) {
    return false;
  }
  std::vector<bool> is_used(dictionary.size());
  size_t plain = 0;
  size_t distinct = 0;
  for (const Code code : codes) {
    plain += dictionary[code].size();
    if (!is_used[code]) distinct += dictionary[code].size();
    is_used[code] = true;
  }
  return plain < 2 * distinct;
}

// In some logs a column such as `query` repeats after all, as with ?v=3 on every asset. If its first values
// do, this changes the codes to those of the dictionary that it returns.
std::optional<Dictionary> merge_equal_values(const Dictionary& dictionary, std::span<Code> codes) {
  constexpr size_t kSample = 1024;
  constexpr size_t kShortValue = 256;
  if (codes.size() < kSample || dictionary.memory() / dictionary.size() > kShortValue) return std::nullopt;
  Dictionary distinct;
  for (const Code code : codes.first(kSample)) distinct.add(dictionary[code]);
  if (distinct.size() > kSample / 2) return std::nullopt;
  for (Code& code : codes) code = distinct.add(dictionary[code]);
  return distinct;
}

std::shared_ptr<arrow::Buffer> buffer_view(std::span<const uint8_t> bytes) {
  return std::make_shared<arrow::Buffer>(bytes.data(), std::ssize(bytes));
}

parquet::EncodedStatistics statistics_of(std::span<const int64_t> numbers, size_t bytes_each,
                                         size_t entries) {
  parquet::EncodedStatistics statistics;
  statistics.set_is_signed(true);
  statistics.set_null_count(static_cast<int64_t>(entries - numbers.size()));
  if (numbers.empty()) return statistics;
  const auto [minimum, maximum] = vectorized([&] {
    int64_t least = numbers.front();
    int64_t most = least;
    for (const int64_t number : numbers) {
      least = std::min(least, number);
      most = std::max(most, number);
    }
    return std::pair(least, most);
  });
  statistics.set_min({reinterpret_cast<const char*>(&minimum), bytes_each});
  statistics.set_max({reinterpret_cast<const char*>(&maximum), bytes_each});
  return statistics;
}

}  // namespace

ChunkWriter::ChunkWriter() : compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_checksumFlag, 1);
}

template <typename Value>
void ChunkWriter::drop_nulls(Buffer<Value>& values) {
  // Each loop is simple enough to be vectorized, apart from the last, which most columns do not need.
  const auto is_set = [](Value value) { return is_value(value); };
  values_ = static_cast<size_t>(vectorized([&] { return std::ranges::count_if(values, is_set); }));
  if (values_ > 0 && values_ < values.size()) {
    definitions_.resize(values.size());
    vectorized([&] { std::ranges::transform(values, definitions_.begin(), is_set); });
    keep_if(values, is_set);
  }
  values.resize(values_);
}

void ChunkWriter::gather_values(Part part) {
  if (column_.type == Type::text) {
    drop_nulls(column_.codes);
    codes_ = column_.codes;
    return;
  }
  if (holds_text(column_.type)) {
    gather_nested(part);
    return;
  }
  if (column_.type == Type::real) {
    drop_nulls(column_.reals);
    column_.integers.resize(values_);
    std::ranges::transform(column_.reals, column_.integers.begin(),
                           [](double real) { return std::bit_cast<int64_t>(real); });
  } else {
    drop_nulls(column_.integers);
  }
  numbers_ = column_.integers;
  column_.codes.resize(values_);
  codes_ = column_.codes;
}

// The levels are 0 for a row with no items, 2 for a key or a NULL item, and 3 for any other item.
void ChunkWriter::gather_nested(Part part) {
  depth_ = part == Part::keys ? 2 : 3;
  const size_t stride = part == Part::whole ? 1 : 2;
  nested_codes_.clear();
  for (Row row = 0; row < entries_; ++row) {
    const std::span<const Code> items = column_.items(row);
    if (items.empty()) {
      definitions_.push_back(0);
      repetitions_.push_back(0);
    }
    for (size_t at = part == Part::values ? 1 : 0; at < items.size(); at += stride) {
      const bool is_present = part == Part::keys || items[at] != kNullCode;
      if (is_present) nested_codes_.push_back(items[at]);
      definitions_.push_back(is_present ? depth_ : 2);
      repetitions_.push_back(at < stride ? 0 : 1);
    }
  }
  entries_ = definitions_.size();
  codes_ = nested_codes_;
  values_ = codes_.size();
}

void ChunkWriter::put_levels(const Buffer<uint32_t>& levels, uint32_t highest, size_t first, size_t count) {
  const size_t at = page_.size();
  page_.put(uint32_t{0});
  if (levels.empty()) {
    put_run(values_ > 0 ? 1 : 0, count, 1, page_);
  } else {
    put_hybrid(std::span(levels).subspan(first, count), static_cast<unsigned>(std::bit_width(highest)),
               page_);
  }
  page_.close_length(at);
}

std::shared_ptr<arrow::Buffer> ChunkWriter::compress_page() {
  if (flavor_ == ParquetFlavor::hive2) {
    if (!snappy_page_) snappy_page_ = checked(arrow::AllocateResizableBuffer(0, arrow::system_memory_pool()));
    pages_->Compress(*buffer_view(page_.bytes()), snappy_page_.get());
    return snappy_page_;
  }
  compressed_.resize(ZSTD_compressBound(page_.size()));
  const size_t size = ZSTD_compress2(compressor_.get(), compressed_.data(), compressed_.size(),
                                     page_.bytes().data(), page_.size());
  if (ZSTD_isError(size) != 0) throw failure(ZSTD_getErrorName(size));
  return buffer_view(std::span(compressed_).first(size));
}

void ChunkWriter::write_pages(Encoding encoding, auto put_values, size_t max_entries) {
  using parquet::Encoding::PLAIN, parquet::Encoding::RLE;
  constexpr std::array kEncodings{PLAIN, parquet::Encoding::DELTA_BINARY_PACKED,
                                  parquet::Encoding::RLE_DICTIONARY};
  for (size_t first = 0, first_value = 0; first < entries_;) {
    size_t end = std::min(first + max_entries, entries_);
    while (end < repetitions_.size() && repetitions_[end] != 0) ++end;  // do not split a row
    const size_t count = end - first;
    size_t values = values_ > 0 ? count : 0;
    if (!definitions_.empty()) {
      values = static_cast<size_t>(vectorized(
          [&] { return std::ranges::count(std::span(definitions_).subspan(first, count), depth_); }));
    }

    page_.clear();
    if (!repetitions_.empty()) put_levels(repetitions_, 1, first, count);
    put_levels(definitions_, depth_, first, count);
    const bool is_encoded = values > 0 || encoding == Encoding::dictionary;
    if (is_encoded) put_values(first_value, values);

    size_ += pages_->WriteDataPage(
        parquet::DataPageV1(compress_page(), static_cast<int32_t>(count),
                            is_encoded ? kEncodings[std::to_underlying(encoding)] : PLAIN, RLE, RLE,
                            static_cast<int64_t>(page_.size())));
    first = end;
    first_value += values;
  }
}

// On entry, `page_` holds the encoded dictionary.
void ChunkWriter::write_indexed(size_t distinct) {
  has_dictionary_ = true;
  size_ += pages_->WriteDictionaryPage(
      {buffer_view(page_.bytes()), static_cast<int32_t>(distinct), parquet::Encoding::PLAIN});
  auto width = static_cast<uint8_t>(std::bit_width((distinct - 1) | 1));
  // A page and its assets come in the same order again and again. zstd finds that only if the bytes repeat
  // too.
  if (flavor_ == ParquetFlavor::standard && width < 16) width = std::bit_ceil(width);
  const auto put_indices = [&](size_t first, size_t count) {
    page_.put(width);
    put_hybrid(codes_.subspan(first, count), width, page_);
  };
  write_pages(Encoding::dictionary, put_indices, kPageEntries);
}

void ChunkWriter::put_text(const Dictionary& dictionary, std::span<const Code> codes) {
  for (size_t i = 0; i < codes.size(); ++i) {
    constexpr size_t kAhead = 16;
    if (i + kAhead < codes.size()) dictionary.prefetch(codes[i + kAhead]);
    const std::string_view text = dictionary[codes[i]];
    page_.put(static_cast<uint32_t>(text.size()));
    std::memcpy(page_.extend(text.size()), text.data(), text.size());
  }
}

void ChunkWriter::write_text(const Dictionary& dictionary) {
  if (const auto distinct = dictionary.distinct() ? std::nullopt : merge_equal_values(dictionary, codes_)) {
    write_text(*distinct);
    return;
  }
  if (!dictionary.distinct() || has_long_rare_values(dictionary, codes_)) {
    const size_t each = 1 + (dictionary.memory() / dictionary.size());
    const auto put = [&](size_t first, size_t count) { put_text(dictionary, codes_.subspan(first, count)); };
    write_pages(Encoding::plain, put, std::min(1 + (kPageBytes / each), kPageEntries));
    return;
  }
  if (indices_.size() < dictionary.size()) indices_.resize(dictionary.size(), 0);
  used_codes_.resize(codes_.size() + 1);
  uint32_t used = 0;
  constexpr size_t kAhead = 16;
  const bool prefetches = dictionary.size() > 16384;
  for (Code& code : codes_) {
    uint32_t& index = indices_[code];
    if (prefetches && &code + kAhead < &codes_.back()) __builtin_prefetch(&indices_[(&code)[kAhead]]);
    if (index == 0) {
      used_codes_[used] = code;
      index = ++used;
    }
    code = index - 1;
  }
  used_codes_.resize(used);
  for (const Code code : used_codes_) indices_[code] = 0;
  page_.clear();
  put_text(dictionary, used_codes_);
  write_indexed(used);
}

// Returns false if there are too many distinct numbers for a dictionary to help.
bool ChunkWriter::index_numbers() {
  constexpr int kSlotBits = 15;
  constexpr size_t kSlots = size_t{1} << kSlotBits;
  // Clients control some numbers, so they must not be able to predict the hash factor.
  const uint64_t factor = (reinterpret_cast<uintptr_t>(this) * 0x9E3779B97F4A7C15) | 1;
  if (indices_.size() < kSlots) indices_.resize(kSlots, 0);
  used_numbers_.clear();
  used_codes_.clear();
  for (size_t i = 0; i < numbers_.size() && used_numbers_.size() < kSlots / 2; ++i) {
    size_t slot = (static_cast<uint64_t>(numbers_[i]) * factor) >> (64 - kSlotBits);
    while (indices_[slot] != 0 && used_numbers_[indices_[slot] - 1] != numbers_[i]) {
      slot = (slot + 1) % kSlots;
    }
    if (indices_[slot] == 0) {
      used_numbers_.push_back(numbers_[i]);
      used_codes_.push_back(static_cast<Code>(slot));
      indices_[slot] = static_cast<uint32_t>(used_numbers_.size());
    }
    codes_[i] = indices_[slot] - 1;
  }
  for (const Code slot : used_codes_) indices_[slot] = 0;
  return used_numbers_.size() < kSlots / 2;
}

void ChunkWriter::put_numbers(std::span<const int64_t> numbers, size_t bytes_each) {
  for (const int64_t number : numbers) std::memcpy(page_.extend(bytes_each), &number, sizeof number);
}

void ChunkWriter::write_numbers(size_t bytes_each, Encoding otherwise) {
  if (index_numbers() && (otherwise == Encoding::plain || used_numbers_.size() * 3 <= numbers_.size())) {
    page_.clear();
    put_numbers(used_numbers_, bytes_each);
    write_indexed(used_numbers_.size());
    return;
  }
  if (otherwise == Encoding::deltas) {
    write_deltas();
    return;
  }
  const auto put = [&](size_t first, size_t count) {
    put_numbers(numbers_.subspan(first, count), bytes_each);
  };
  write_pages(Encoding::plain, put, kPageEntries);
}

void ChunkWriter::write_deltas() {
  const auto put = [&](size_t first, size_t count) { put_deltas(numbers_.subspan(first, count), page_); };
  write_pages(Encoding::deltas, put, kPageEntries);
}

void ChunkWriter::write_int96() {
  const auto put = [&](size_t first, size_t count) {
    for (const Millis instant : numbers_.subspan(first, count)) page_.put(to_int96(instant));
  };
  write_pages(Encoding::plain, put, kPageEntries);
}

int64_t ChunkWriter::write(Part part, size_t rows, ParquetFlavor flavor, parquet::PageWriter& pages,
                           parquet::ColumnChunkMetaDataBuilder& metadata) {
  pages_ = &pages;
  flavor_ = flavor;
  size_ = 0;
  has_dictionary_ = false;
  entries_ = rows;
  depth_ = 1;
  definitions_.clear();
  repetitions_.clear();
  gather_values(part);

  const Type type = column_.type;
  const size_t bytes_each = type == Type::int32 ? 4 : 8;
  const bool is_int96 = type == Type::timestamp && flavor == ParquetFlavor::hive2;
  if (values_ == 0) {
    write_pages(Encoding::plain, [](size_t, size_t) {}, entries_);
  } else if (holds_text(type)) {
    write_text(*column_.dictionary);
  } else if (type == Type::boolean) {
    vectorized(
        [&] { std::ranges::transform(numbers_, codes_.begin(), [](int64_t flag) { return flag == 1; }); });
    write_pages(
        Encoding::plain,
        [&](size_t first, size_t count) { put_packed(codes_.subspan(first, count), 1, page_); },
        kPageEntries);
  } else if (is_int96) {
    write_int96();
  } else if (type == Type::int32 || type == Type::real || flavor == ParquetFlavor::hive2) {
    write_numbers(bytes_each, Encoding::plain);
  } else if (type == Type::int64) {
    write_numbers(bytes_each, Encoding::deltas);
  } else {
    write_deltas();
  }
  // Statistics need an extra pass, so only columns that prune row groups get them. INT96 has no sort order.
  if ((type == Type::timestamp && !is_int96) || type == Type::int32) {
    metadata.SetStatistics(statistics_of(numbers_, bytes_each, entries_));
  }
  pages.Close(has_dictionary_, false);
  return size_;
}

}  // namespace logsmelt::lake
