#include <set>

#include "core/address.h"
#include "core/byte_search.h"
#include "core/records.h"
#include "engine/parse/ipv4_cache.h"
#include "engine/parse/ipv4_parser.h"
#include "engine/parse/prefilter.h"
#include "engine/steps/agents/literal_index.h"
#include "lake/writer/packed_numbers.h"
#include "support.h"

namespace logsmelt {
namespace {

TEST(Prefilter, NeverEmptiesATextThatHoldsAWord) {
  const engine::parse::Prefilter prefilter{.column = "user_agent",
                                           .words = {"spider", "z", "a word of more than sixteen bytes"}};
  Random random(3);
  size_t emptied = 0;
  for (int round = 0; round < 5000; ++round) {
    const std::string text =
        random.text({"spi", "der", "x", "\xFF", "Mozilla", std::string(29, ' '), prefilter.words[2]}, 6);
    const std::string padded = text + std::string(kRecordPadding, '"');
    std::array texts{std::string_view(padded).substr(0, text.size())};
    prefilter.apply(texts);
    if (std::ranges::any_of(prefilter.words, [&](const auto& word) { return text.contains(word); })) {
      ASSERT_EQ(texts[0], text);
    }
    emptied += texts[0].size() < text.size() ? 1 : 0;
  }
  EXPECT_GT(emptied, 1000);
}

TEST(LiteralIndex, FindsWhatAPlainSearchFinds) {
  const std::vector<std::string> literals{"abc", "abcab", "bcabca", "cccccccccc", "\377\377a"};
  engine::steps::agents::LiteralIndex index;
  for (const std::string& literal : literals) index.add(literal);
  Random random(5);
  for (int round = 0; round < 2000; ++round) {
    const std::string text = random.text({"abc", "a", "b", "cccc", "\xFF"}, round % 2 == 0 ? 6 : 400);
    std::set<std::pair<size_t, size_t>> found;
    index.scan(text, [&](size_t id, size_t at) { found.emplace(id, at); });
    std::set<std::pair<size_t, size_t>> expected;
    for (size_t id = 0; id < literals.size(); ++id) {
      for (size_t at = text.find(literals[id]); at != std::string::npos;
           at = text.find(literals[id], at + 1)) {
        expected.emplace(id, at);
      }
    }
    ASSERT_EQ(found, expected) << text;
  }
}

TEST(ByteSearch, FindsWhatAPlainSearchFinds) {
  Random random(7);
  for (int round = 0; round < 20'000; ++round) {
    const std::string text = random.text({"1", "1", "1111", "a", "\xFF"}, 1 + random.below(30));
    ASSERT_EQ(any_run<11>(text, [](SixteenBytes c) { return c == '1'; }), text.contains(std::string(11, '1')))
        << text;
    for (const std::string_view word : {"a1", "1a\xFF", "aa1111a", "a11111111111111111a"}) {
      ASSERT_EQ(find_word(text, word), text.find(word)) << text;
    }
  }
}

TEST(Dotted, ReadsExactlyTheUsualSpellingWhateverFollowsIt) {
  Random random(6);
  const std::vector<std::string> numbers{"0",   "7",   "10",  "99", "100",  "203", "255",
                                         "255", "256", "999", "00", "01",   "099", "1000",
                                         "",    "1a",  "/",   ":",  "\xB1", "1.1"};
  size_t addresses = 0;
  for (int round = 0; round < 200'000; ++round) {
    std::string text = random.pick(numbers);
    for (size_t more = round % 10 == 0 ? random.below(6) : 3; more > 0; --more) {
      text += "." + random.pick(numbers);
    }
    const std::string padded = text + std::string(16, random.pick({".", "1", " "})[0]);
    const std::array tokens{
        engine::parse::Token{.data = padded.data(), .size = static_cast<uint32_t>(text.size())}};
    std::array<int64_t, 1> read{};
    engine::parse::parse_ipv4_tokens(tokens, std::array{Row{0}}, read);
    const auto address = Address::parse(text);
    const bool is_usual = address && address->is_v4() && address->to_string() == text;
    ASSERT_EQ(read[0], is_usual ? int64_t{address->v4()} : kNullInteger) << text;
    addresses += is_usual ? 1 : 0;
  }
  EXPECT_GT(addresses, 3000);
}

template <typename Number>
void expect_unpacked_as_appended(Number null) {
  Random random(7);
  lake::PackedNumbers packed;
  std::vector<Number> plain;
  for (size_t bits = 0; bits <= 8 * sizeof(Number); ++bits) {
    for (const size_t count : {0U, 1U, 70U}) {
      const uint64_t base = random.below(2) * random.bits();
      const size_t nulls_in_4 = random.below(3);
      for (size_t row = 0; row < count; ++row) {
        const uint64_t value = base + (bits == 0 ? 0 : random.bits() >> (64 - bits));
        plain.push_back(random.below(4) < nulls_in_4 ? null : static_cast<Number>(value));
      }
      packed.append<Number>(std::span(plain).last(count));
    }
  }
  // Runs of rows, and gaps, that are shorter and longer than a batch.
  for (const size_t run : {1U, 5U, 200U, 100'000U}) {
    std::vector<Row> rows;
    std::vector<Number> expected;
    bool is_wanted = true;
    for (Row row = 0; row < plain.size(); ++row) {
      if (random.below(run) == 0) is_wanted = random.below(2) == 0;
      if (!is_wanted) continue;
      rows.push_back(row);
      expected.push_back(plain[row]);
    }
    std::vector<Number> unpacked(rows.size());
    packed.unpack(rows, unpacked.data());
    EXPECT_GT(rows.size(), 100);
    EXPECT_TRUE(unpacked == expected) << run;
  }
}

TEST(PackedNumbers, GivesBackWhatAPlainArrayHolds) {
  expect_unpacked_as_appended(kNullInteger);
  expect_unpacked_as_appended(kNullCode);
  expect_unpacked_as_appended(-0.5);
}

TEST(PackedNumbers, ANullTakesNoMoreRoomThanASmallNumber) {
  std::vector<int64_t> flags(1000, 1);
  flags[0] = flags[500] = kNullInteger;
  lake::PackedNumbers packed;
  packed.append<int64_t>(flags);
  EXPECT_LT(packed.memory(), 1100);
}

TEST(Ipv4Cache, MayForgetButIsNeverWrong) {
  for (const int shift : {0, 4, 8, 12}) {
    engine::parse::Ipv4Cache<uint32_t> cache;
    std::vector<uint32_t> keys;
    for (uint32_t number = 1; number <= 100'000; ++number) {
      keys.push_back(number << shift);
      if (number % 2 == 0) cache.add(keys.back(), number);
    }
    std::vector<uint32_t> values(keys.size());
    cache.find_all(keys, values);
    for (uint32_t number = 1; number <= values.size(); ++number) {
      ASSERT_TRUE(values[number - 1] == 0 || (number % 2 == 0 && values[number - 1] == number));
    }
    EXPECT_LT(std::ranges::count(values, 0U), 60'000) << shift;
  }
}

}  // namespace
}  // namespace logsmelt
