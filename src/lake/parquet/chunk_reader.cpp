#include "lake/parquet/chunk_reader.h"

#include <parquet/column_page.h>
#include <parquet/exception.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <bit>

#include "core/bytes.h"
#include "core/keep_if.h"
#include "core/vectorized.h"
#include "lake/parquet/decodings.h"
#include "lake/parquet/int96.h"

namespace logsmelt::lake {
namespace {

void expect_intact(bool holds) {
  if (!holds) throw parquet::ParquetException("a page is damaged");
}

bool can_hold(parquet::Type::type stored, Type type) {
  switch (type) {
    case Type::boolean:
      return stored == parquet::Type::BOOLEAN;
    case Type::int32:
      return stored == parquet::Type::INT32;
    case Type::real:
      return stored == parquet::Type::DOUBLE;
    case Type::text:
      return stored == parquet::Type::BYTE_ARRAY;
    default:
      return stored == parquet::Type::INT64 || stored == parquet::Type::INT96;
  }
}

template <typename Stored>
void get_plain(std::string_view bytes, std::span<int64_t> out, auto convert) {
  expect_intact(bytes.size() / sizeof(Stored) >= out.size());
  for (size_t index = 0; index < out.size(); ++index) {
    out[index] = convert(load<Stored>(bytes.data() + (index * sizeof(Stored))));
  }
}

}  // namespace

void ChunkReader::open(const ParquetSource& source, int group, const std::string& column) {
  source_ = &source;
  group_ = group;
  index_ = source.metadata->schema()->ColumnIndex(column);
  pages_.reset();
  page_begin_ = page_end_ = 0;
  entry_texts_.assign(1, {});
  entry_numbers_.clear();
  entry_codes_.clear();
  prefixed_.reset();
}

void ChunkReader::start(Column& column) {
  const parquet::ColumnDescriptor& stored = *source_->metadata->schema()->Column(index_);
  if (!can_hold(stored.physical_type(), column.type) || stored.max_definition_level() != 1 ||
      stored.max_repetition_level() != 0) {
    throw parquet::ParquetException("a column has the wrong type");
  }
  physical_type_ = stored.physical_type();
  group_rows_ = source_->metadata->RowGroup(group_)->num_rows();
  pages_ = std::make_unique<ChunkPages>(*source_, group_, index_);
  if (column.shares_dictionary) column.dictionary->clear();
}

void ChunkReader::decode_numbers(std::string_view bytes, std::span<int64_t> out) {
  switch (physical_type_) {
    case parquet::Type::BOOLEAN:
      entries_.resize(out.size());
      expect_intact(get_packed(bytes, 1, entries_));
      std::ranges::copy(entries_, out.begin());
      break;
    case parquet::Type::INT32:
      get_plain<int32_t>(bytes, out, std::identity());
      break;
    case parquet::Type::INT96:
      get_plain<parquet::Int96>(bytes, out, from_int96);
      break;
    default:
      get_plain<int64_t>(bytes, out, std::identity());
  }
}

void ChunkReader::read_entries(size_t count) {
  const std::string_view bytes = pages_->read_into(entry_bytes_);
  expect_intact(count <= bytes.size() && page_end_ == 0);
  if (physical_type_ != parquet::Type::BYTE_ARRAY) {
    entry_numbers_.resize(count);
    decode_numbers(bytes, entry_numbers_);
    return;
  }
  entry_texts_.resize(1 + count);
  expect_intact(get_texts(bytes, std::span(entry_texts_).subspan(1)));
}

// Moves the first `count` values to the rows that are not NULL.
template <typename Value>
void ChunkReader::spread(Buffer<Value>& values, size_t count, Value null) {
  for (size_t row = values.size(); row > count; --row) {
    // Without a branch, because which rows are NULL cannot be predicted.
    const bool is_set = levels_[row - 1] != 0;
    count -= is_set ? 1 : 0;
    const std::array choices{null, values[count]};
    values[row - 1] = choices[is_set ? 1 : 0];
  }
}

void ChunkReader::decode(const parquet::DataPageV1& page) {
  using parquet::Encoding;
  const auto rows = static_cast<size_t>(page.num_values());
  std::string_view bytes = pages_->read_into(page_bytes_);
  expect_intact(page.definition_level_encoding() == Encoding::RLE && bytes.size() >= sizeof(uint32_t));
  const std::string_view levels = bytes.substr(sizeof(uint32_t), load<uint32_t>(bytes.data()));
  bytes.remove_prefix(sizeof(uint32_t) + levels.size());
  decoded_ = Decoded::nulls;
  if (begins_with_run(levels, 0, rows)) return;
  size_t count = rows;
  if (!begins_with_run(levels, 1, rows)) {
    levels_.resize(rows);
    expect_intact(get_hybrid(levels, 1, levels_));
    count -= static_cast<size_t>(vectorized([&] { return std::ranges::count(levels_, 0U); }));
  }
  if (count == 0) return;

  const bool is_text = physical_type_ == parquet::Type::BYTE_ARRAY;
  const bool is_indexed = page.encoding() == Encoding::RLE_DICTIONARY;
  if (is_indexed) {
    entries_.resize(rows);
    const auto indices = std::span(entries_).first(count);
    expect_intact(!bytes.empty() &&
                  get_hybrid(bytes.substr(1), static_cast<uint8_t>(bytes.front()), indices));
    const uint32_t highest = vectorized([&] {
      uint32_t most = 0;
      for (uint32_t& index : indices) most = std::max(most, index++);
      return most;
    });
    expect_intact(highest < (is_text ? entry_texts_.size() - 1 : entry_numbers_.size()));
  } else if (page.encoding() != Encoding::PLAIN &&
             (page.encoding() != Encoding::DELTA_BINARY_PACKED || physical_type_ != parquet::Type::INT64)) {
    throw parquet::ParquetException("a page has an encoding that logsmelt does not write");
  }

  if (is_text && is_indexed) {
    decoded_ = Decoded::entries;
    spread(entries_, count, 0U);
  } else if (is_text) {
    decoded_ = Decoded::texts;
    texts_.resize(rows);
    expect_intact(get_texts(bytes, std::span(texts_).first(count)));
    spread(texts_, count, {});
  } else {
    decoded_ = Decoded::numbers;
    numbers_.resize(rows);
    const auto numbers = std::span(numbers_).first(count);
    if (is_indexed) {
      for (size_t index = 0; index < count; ++index) numbers[index] = entry_numbers_[entries_[index] - 1];
    } else if (page.encoding() == Encoding::PLAIN) {
      decode_numbers(bytes, numbers);
    } else {
      expect_intact(get_deltas(bytes, numbers));
    }
    spread(numbers_, count,
           physical_type_ == parquet::Type::DOUBLE ? std::bit_cast<int64_t>(kNullReal) : kNullInteger);
  }
}

// Goes on to the page that has this row.
void ChunkReader::next_page(int64_t row) {
  while (row >= page_end_) {
    const parquet::Page& page = pages_->next();
    if (page.type() == parquet::PageType::DICTIONARY_PAGE) {
      read_entries(static_cast<size_t>(static_cast<const parquet::DictionaryPage&>(page).num_values()));
      continue;
    }
    expect_intact(page.type() == parquet::PageType::DATA_PAGE);
    const auto& data = static_cast<const parquet::DataPageV1&>(page);
    page_begin_ = std::exchange(page_end_, page_end_ + data.num_values());
    expect_intact(page_begin_ <= page_end_ && page_end_ <= group_rows_);
    if (row < page_end_) decode(data);
  }
}

// The entries are tested together, because they lie in order and few files have any with the prefix.
bool ChunkReader::has_prefix(uint32_t entry) {
  if (!prefixed_) {
    prefixed_.emplace();
    for (uint32_t each = 1; each < entry_texts_.size(); ++each) {
      if (entry_texts_[each].starts_with(prefix_)) prefixed_->push_back(each);
    }
  }
  return !prefixed_->empty() && std::ranges::binary_search(*prefixed_, entry);
}

// They are added together, so that their cache misses overlap. An entry may be listed more than once.
void ChunkReader::add_new_entries(Dictionary& dictionary) {
  const size_t count = keep_if(new_entries_, [&](uint32_t entry) {
    return std::exchange(entry_codes_[entry], kNullCode) == kUnknownCode;
  });
  chosen_texts_.resize(count);
  new_codes_.resize(count);
  for (size_t each = 0; each < count; ++each) chosen_texts_[each] = entry_texts_[new_entries_[each]];
  dictionary.add_all(chosen_texts_, new_codes_);
  for (size_t each = 0; each < count; ++each) entry_codes_[new_entries_[each]] = new_codes_[each];
}

// `selection` + `offset` are rows of the page. They go to the column's rows from `begin` on.
void ChunkReader::fill_codes(int64_t offset, std::span<const Row> selection, size_t begin, Column& column) {
  Dictionary& dictionary = *column.dictionary;
  if (std::exchange(epoch_, dictionary.epoch()) != dictionary.epoch() || entry_codes_.empty()) {
    entry_codes_.assign(entry_texts_.size(), kUnknownCode);
    entry_codes_.front() = kNullCode;
  }
  const std::span<Code> codes = std::span(column.codes).subspan(begin, selection.size());
  const auto entry_at = [&, entries = entries_.data()](size_t row) {
    return entries[offset + selection[row]];
  };
  const Code* const known = entry_codes_.data();
  unknown_rows_.resize(selection.size());
  Row* const unknown_rows = unknown_rows_.data();
  size_t unknown = 0;
  // In a loop of their own, the cache misses overlap.
  for (Row row = 0; row < selection.size(); ++row) {
    if (wanted_.empty() || wanted_[begin + row] != 0 || has_prefix(entry_at(row))) {
      codes[row] = known[entry_at(row)];
    }
  }
  for (Row row = 0; row < selection.size(); ++row) {
    unknown_rows[unknown] = row;
    unknown += codes[row] == kUnknownCode ? 1 : 0;
  }
  if (unknown == 0) return;
  new_entries_.resize(unknown);
  for (size_t each = 0; each < unknown; ++each) new_entries_[each] = entry_at(unknown_rows[each]);
  add_new_entries(dictionary);
  for (const Row row : std::span(unknown_rows, unknown)) codes[row] = known[entry_at(row)];
}

void ChunkReader::fill(int64_t first, std::span<const Row> selection, Column& column) {
  if (index_ < 0 || selection.empty()) return;
  if (!pages_) start(column);
  if (column.shares_dictionary && entry_texts_.size() == 1) column.dictionary->clear();
  for (size_t begin = 0; begin < selection.size();) {
    next_page(first + selection[begin]);
    const int64_t offset = first - page_begin_;
    const auto rest = selection.subspan(begin);
    const std::span some(rest.begin(), std::ranges::lower_bound(rest, page_end_ - first));
    const auto gather = [&](const auto& from, auto* to) {
      using To = std::remove_pointer_t<decltype(to)>;
      for (const auto* values = from.data(); const Row row : some) {
        *to++ = std::bit_cast<To>(values[offset + row]);
      }
    };
    if (decoded_ == Decoded::entries && (column.dictionary->distinct() || column.shares_dictionary)) {
      fill_codes(offset, some, begin, column);
    } else if (decoded_ == Decoded::entries || decoded_ == Decoded::texts) {
      chosen_texts_.resize(some.size());
      std::ranges::transform(some, chosen_texts_.begin(), [&](Row row) {
        const auto at = static_cast<size_t>(offset + row);
        return decoded_ == Decoded::texts ? texts_[at] : entry_texts_[entries_[at]];
      });
      column.dictionary->add_all(chosen_texts_, std::span(column.codes).subspan(begin, some.size()));
    } else if (decoded_ == Decoded::numbers && column.type == Type::real) {
      gather(numbers_, &column.reals[begin]);
    } else if (decoded_ == Decoded::numbers) {
      gather(numbers_, &column.integers[begin]);
    }
    begin += some.size();
  }
}

}  // namespace logsmelt::lake
