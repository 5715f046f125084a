#include "query/visits/judged_day.h"

#include <ranges>

#include "core/error.h"
#include "lake/parquet/column_scan.h"

namespace logsmelt::query {
namespace {

// "KEY=VALUE", from the first parameter with that key which has a value.
std::string_view named_parameter(std::string_view query, std::string_view key) {
  for (const auto item : std::views::split(query, '&')) {
    const std::string_view parameter(item);
    if (parameter.size() > key.size() + 1 && parameter.starts_with(key) && parameter[key.size()] == '=') {
      return parameter;
    }
  }
  return {};
}

// with_page_names() does the same in SQL.
void name_pages(std::span<const std::string> keys, const JudgedDay::Rows& rows) {
  Column& paths = rows.batch[rows.batch.schema().index_of("path")];
  const Column& queries = rows.batch[rows.batch.schema().index_of("query")];
  std::string named;
  for (Row row = 0; row < rows.batch.rows(); ++row) {
    if ((rows.marks[row] & mark::kPage) == 0 || queries.codes[row] == kNullCode) continue;
    named = paths.text(row);
    char separator = '?';
    for (const std::string& key : keys) {
      const std::string_view parameter = named_parameter(queries.text(row), key);
      if (!parameter.empty()) named.append(1, std::exchange(separator, '&')).append(parameter);
    }
    paths.codes[row] = paths.dictionary->add(named);
  }
}

}  // namespace

void JudgedDay::scan(Schema columns, size_t memory, const std::function<void(const Rows&)>& visit,
                     const std::function<void()>& flush) const {
  const bool names_pages = !page_keys.empty() && columns.find("path");
  if (names_pages && !columns.find("query")) columns.fields.push_back({.name = "query", .repeats = false});
  lake::ColumnScan reader(columns, memory);
  reader.before_renewal(flush);
  size_t first = 0;
  for (const Path& file : files) {
    reader.read(file, kAllTime, [&](Batch& batch) {
      ensure(first + batch.rows() <= marks.marks().size());
      const Rows rows{.batch = batch,
                      .marks = marks.marks().subspan(first, batch.rows()),
                      .visits = numbers.as<uint32_t>().subspan(first, batch.rows())};
      if (names_pages) name_pages(page_keys, rows);
      visit(rows);
      first += batch.rows();
    });
  }
  flush();
}

}  // namespace logsmelt::query
