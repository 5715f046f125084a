#include "query/visits/mark_table.h"

#include <fcntl.h>
#include <fmt/format.h>

#include "query/derived_files.h"
#include "query/sql_text.h"
#include "query/views.h"
#include "query/visits/hashes.h"
#include "query/visits/settings.h"
#include "query/visits/signs.h"

namespace logsmelt::query {
namespace {

// Days that are not wanted stay up to this many rows, because the next query may want them.
constexpr size_t kSpareMarks = 4'000'000;

Path marks_file(const lake::Snapshot& snapshot, Day day, std::string_view fingerprint) {
  return derived_folder(snapshot.root, day) / fmt::format("{}.{}.cache", kMarksFile, fingerprint);
}

// A file of the wrong size, as after a copy that was cut short, is computed again.
std::optional<DayMarks> read_marks(const Path& path, int64_t rows) try {
  if (rows < kRowsWorthDeriving) return std::nullopt;
  io::Mapping bytes{File(path, O_RDONLY)};
  if (bytes.size() == DayMarks::size_for(rows)) return DayMarks(std::move(bytes));
  remove_derived(path);
  return std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

void MarkTable::define_functions(DuckDb& database) const {
  using Arguments = std::span<const DuckDb::Argument>;
  database.define_number_function(
      "_mark", {Type::text, Type::int64}, [this](Arguments in, std::span<int64_t> out) {
        std::string_view path;
        std::span<const Mark> marks;
        for (size_t row = 0; row < out.size(); ++row) {
          if (const std::string_view next = in[0].text(row);
              next.data() != path.data() || next.size() != path.size()) {
            path = next;
            const auto file = files_.find(path.substr(path.rfind('/') + 1));
            marks = file == files_.end() ? std::span<const Mark>() : file->second.marks;
          }
          const auto index = static_cast<size_t>(in[1].number(row));
          if (index >= marks.size()) throw failure("a row has not been judged");
          out[row] = marks[index];
        }
      });
  database.define_number_function("_ipv4_or_negative", {Type::text},
                                  [](Arguments in, std::span<int64_t> out) {
                                    for (size_t row = 0; row < out.size(); ++row) {
                                      out[row] = ipv4_number(in[0].text(row)).value_or(-1);
                                    }
                                  });
  database.define_number_function(
      "_pair_hash", {Type::text, Type::text}, [](Arguments in, std::span<int64_t> out) {
        for (size_t row = 0; row < out.size(); ++row) {
          out[row] = static_cast<int64_t>(pair_hash(text_hash(in[0].text(row)), text_hash(in[1].text(row))));
        }
      });
}

void MarkTable::keep_only(const DayFingerprints& current, std::span<const Day> wanted) {
  size_t spare = 0;
  std::erase_if(days_, [&](const auto& each) {
    const auto& [day, known] = each;
    if (!current.contains(day) || current.at(day) != known.fingerprint) return true;
    return !std::ranges::binary_search(wanted, day) && (spare += known.marks.marks().size()) > kSpareMarks;
  });
  std::erase_if(files_, [&](const auto& file) { return !days_.contains(file.second.day); });
}

bool MarkTable::load(const lake::Snapshot& snapshot, Day day, const std::string& fingerprint) {
  if (days_.contains(day) && days_.at(day).fingerprint == fingerprint) return true;
  const int64_t rows = rows_in(files_of(snapshot, lake::kScoredTable, {.from = day, .to = day}));
  std::optional<DayMarks> marks = read_marks(marks_file(snapshot, day, fingerprint), rows);
  if (marks) remember(snapshot, day, {.fingerprint = fingerprint, .marks = std::move(*marks)});
  return marks.has_value();
}

// The file is mapped in place of the day's own memory, so that the kernel can take that back.
void MarkTable::add(const lake::Snapshot& snapshot, const JudgedDay& day, const std::string& fingerprint) {
  if (load(snapshot, day.day, fingerprint)) return;
  if (std::ssize(day.marks.marks()) >= kRowsWorthDeriving) {
    try_to_keep(marks_file(snapshot, day.day, fingerprint), day.marks.bytes());
  }
  if (!load(snapshot, day.day, fingerprint)) {
    remember(snapshot, day.day, {.fingerprint = fingerprint, .marks = day.marks});
  }
}

void MarkTable::remember(const lake::Snapshot& snapshot, Day day, Known known) {
  if (days_.contains(day)) std::erase_if(files_, [&](const auto& file) { return file.second.day == day; });
  std::span<const Mark> rest = (days_[day] = std::move(known)).marks.marks();
  for (const lake::DataFile& file : files_of(snapshot, lake::kScoredTable, {.from = day, .to = day})) {
    const auto rows = static_cast<size_t>(file.rows);
    files_[file.relative_path().filename()] = {.day = day, .marks = rest.first(rows)};
    rest = rest.subspan(rows);
  }
}

std::string select_judged(const lake::Snapshot& snapshot, std::span<const lake::DataFile> files) {
  std::vector<std::string> words;
  for (const Sign& sign : all_signs()) words.push_back(sql_string(sign.words));
  std::string kinds;
  for (int kind = 0; const std::string_view name : kKindNames) {
    kinds += fmt::format(" WHEN {} THEN '{}'", kind++ << mark::kKindShift, name);
  }
  return with_page_names(
      fmt::format(
          "SELECT * EXCLUDE (_mark) REPLACE (_mark & {} <> 0 AS is_page), _mark & {} <> 0 AS _is_crawler, "
          "CASE _mark & {}{} END AS _kind, [{}][1 + (_mark & {})] AS _reason, _mark & {} <> 0 AS _is_proxied "
          "FROM ({})",
          mark::kPage, mark::kCrawler, mark::kKind, kinds, join(words, ", "), mark::kReason, mark::kProxied,
          select_files(snapshot, *schema_of(snapshot, lake::kScoredTable), files, true)),
      snapshot);
}

}  // namespace logsmelt::query
