// The pages are ours, so Arrow's reader, DuckDB's and our own must all give back what went in.
#include <fcntl.h>
#include <fmt/format.h>

#include <fstream>
#include <iterator>

#include "lake/parquet/column_scan.h"
#include "lake/parquet/decodings.h"
#include "lake/parquet/encodings.h"
#include "lake/parquet/reader.h"
#include "lake/writer/table_writer.h"
#include "query/session.h"
#include "render/row_text.h"
#include "support.h"

namespace logsmelt {
namespace {

Schema every_type() {
  return {.table = "events",
          .fields = {{.name = "ts", .type = Type::timestamp},
                     {.name = "flag", .type = Type::boolean},
                     {.name = "small", .type = Type::int32},
                     {.name = "large", .type = Type::int64},
                     {.name = "share", .type = Type::real},
                     {.name = "name"},
                     {.name = "body", .repeats = false},
                     {.name = "tags", .type = Type::text_list},
                     {.name = "params", .type = Type::text_map}}};
}

// Values of so many bits, in runs, and NULL so often.
struct Variety {
  size_t bits;
  size_t run;
  size_t nulls_in_8;
};

void fill(Column& column, size_t rows, const Variety& variety, Random& random) {
  int64_t value = 0;
  bool is_null = false;
  const auto code = [&](int64_t number) { return column.dictionary->add(std::to_string(number)); };
  for (Row row = 0; row < rows; ++row) {
    if (row == 0 || random.below(variety.run) == 0) {
      value = static_cast<int64_t>(random.bits()) >> (64 - variety.bits);
      is_null = random.below(8) < variety.nulls_in_8;
    }
    if (column.type > Type::text) {
      for (int64_t item = 0; !is_null && item < (value & 3); ++item) {
        if (column.type == Type::text_map) column.codes.push_back(code(item));
        column.codes.push_back(random.below(5) == 0 ? kNullCode : code(value));
      }
      column.ends[row] = static_cast<uint32_t>(column.codes.size());
    } else if (is_null) {
      continue;
    } else if (column.type == Type::text) {
      column.codes[row] = code(value);
    } else if (column.type == Type::real) {
      column.reals[row] = static_cast<int16_t>(value) + 0.5;
    } else if (column.type == Type::boolean) {
      column.integers[row] = value & 1;
    } else {
      column.integers[row] = column.type == Type::int32 ? static_cast<int32_t>(value) : value;
    }
  }
}

// Without the time, and spelled as a query's result is but for the spaces.
std::string as_json(const Batch& batch, const std::vector<size_t>& columns = {1, 2, 3, 4, 5, 6, 7, 8}) {
  const render::JsonRow json(batch.schema(), columns);
  std::string text;
  for (Row row = 0; row < batch.rows(); ++row) json.append(batch, row, text += ',');
  return text;
}

// Our own decoder reads the flat columns: all their rows, and some.
void expect_flat_columns(Batch written, const Path& path, const lake::DataFile& file) {
  const std::vector<size_t> columns{0, 1, 2, 3, 4, 5, 6};
  Schema flat = written.schema();
  flat.fields.resize(columns.size());
  std::string read;
  const auto add = [&](const Batch& batch) { read += as_json(batch, columns); };
  lake::ParquetReader(flat, 1 << 16).read(path, file, [&](const Batch& batch, lake::LogId) { add(batch); });
  EXPECT_TRUE(read == as_json(written, columns));

  read.clear();
  const auto choose = [](Batch& batch) {
    std::vector<Row> some;
    for (Row row = 0; row < batch.rows(); ++row) {
      if (batch[0].integers[row] % 3 == 0) some.push_back(row);
    }
    batch.keep(some);
  };
  flat.fields[5].repeats = written.rows() % 2 == 0;
  lake::ColumnScan(flat, 1 << 16).read(path, file.span, add, choose);
  choose(written);
  EXPECT_TRUE(read == as_json(written, columns));
}

void expect_round_trip(size_t rows, const Variety& variety, const std::string& flavor = "standard") {
  SCOPED_TRACE(fmt::format("{} rows of {} bits", rows, variety.bits));
  const Schema schema = every_type();
  Random random(rows);
  Batch batch(schema);
  batch.reset(rows);
  for (int64_t& time : batch[0].integers) {
    time = (kMillisPerDay * 20'000) + static_cast<int64_t>(random.below(kMillisPerDay));
  }
  for (size_t column = 1; column < schema.fields.size(); ++column) fill(batch[column], rows, variety, random);

  const Scratch scratch;
  lake::Lake lake =
      lake::Lake::open_or_create(scratch.path() / "lake", Zone::named("UTC"), {&schema, 1}, flavor);
  lake::Staging staging(lake);
  lake::TableWriter writer(staging, schema, lake.zone(), {.memory = 256 << 20, .open_files = 4});
  writer.add(batch, 1);
  const lake::Commit commit{.positions = {{.log = {.id = 1}}}, .added = writer.finish()};
  ASSERT_TRUE(staging.commit(commit));

  const std::string written = as_json(batch);
  std::string by_arrow;
  const lake::DataFile& file = commit.added.front();
  Buffer<Millis> times;
  lake::ParquetReader(schema, 1 << 20)
      .read(lake.root() / file.relative_path(), file, [&](Batch& read, lake::LogId) {
        by_arrow += as_json(read);
        times.append_range(read[0].integers);
      });
  EXPECT_TRUE(by_arrow == written);
  EXPECT_TRUE(times == batch[0].integers);

  expect_flat_columns(batch, lake.root() / file.relative_path(), file);

  // The filter makes it trust the statistics.
  const auto [least, most] = std::ranges::minmax(batch[0].integers);
  File out(scratch.path() / "out", O_WRONLY | O_CREAT);
  query::Session(lake.snapshot(), {.memory = 512 << 20, .threads = 1})
      .select(fmt::format("SELECT flag, small, large, share, name, body, tags, params FROM events "
                          "WHERE ts BETWEEN make_timestamptz({}000) AND make_timestamptz({}000)",
                          least, most),
              *render::make_result_writer(render::ResultFormat::json, out));
  std::ifstream result(out.name());
  const std::string by_duckdb(std::istream_iterator<char>(result), {});
  EXPECT_TRUE(by_duckdb == "[" + written.substr(1) + "]");
}

TEST(Parquet, EveryWidthAndEdgeOfAGroupComesBack) {
  Random random(1);
  for (size_t bits = 1; bits <= 64; ++bits) {
    const std::array<size_t, 8> sizes{1, 7, 33, 128, 129, 130, 505, 3000};
    expect_round_trip(sizes[bits % 8],
                      {.bits = bits, .run = 1 + (random.below(2) * 70), .nulls_in_8 = random.below(3) * 2});
    expect_round_trip(sizes[bits / 8 % 8] + 300, {.bits = bits, .run = 1, .nulls_in_8 = 0});
  }
  expect_round_trip(100, {.bits = 8, .run = 1, .nulls_in_8 = 8});
}

TEST(Parquet, SeveralPagesComeBack) {
  expect_round_trip(140'001, {.bits = 20, .run = 1, .nulls_in_8 = 1});
  expect_round_trip(140'002, {.bits = 20, .run = 60'000, .nulls_in_8 = 4});
}

// Under a sanitizer, this shows that no bytes are read past the end.
TEST(Parquet, DecodingRefusesPagesThatAreCutShort) {
  Random random(2);
  std::vector<uint32_t> indices(1000);
  std::vector<int64_t> numbers(1025);
  for (uint32_t& index : indices) index = static_cast<uint32_t>(random.below(5000));
  for (int64_t& number : numbers) number = static_cast<int64_t>(random.bits() >> 20);
  const auto check = [](const lake::PageBytes& page, auto decode) {
    for (size_t size = 0; size <= page.size(); ++size) {
      const std::vector<char> bytes(page.bytes().begin(),
                                    page.bytes().begin() + static_cast<ptrdiff_t>(size));
      ASSERT_EQ(decode(std::string_view(bytes)), size == page.size()) << size;
    }
  };
  lake::PageBytes page;
  lake::put_hybrid(indices, 13, page);
  check(page, [&](std::string_view bytes) { return lake::get_hybrid(bytes, 13, indices); });
  page.clear();
  lake::put_deltas(numbers, page);
  check(page, [&](std::string_view bytes) { return lake::get_deltas(bytes, numbers); });
}

TEST(Parquet, FilesForHive2ComeBack) {
  expect_round_trip(300, {.bits = 64, .run = 1, .nulls_in_8 = 2}, "hive2");
  expect_round_trip(100, {.bits = 8, .run = 1, .nulls_in_8 = 8}, "hive2");
  expect_round_trip(140'001, {.bits = 40, .run = 1, .nulls_in_8 = 1}, "hive2");
}

}  // namespace
}  // namespace logsmelt
