#include "query/visits/history_cache.h"

#include <fcntl.h>
#include <fmt/format.h>

#include "core/error.h"
#include "io/mapping.h"
#include "query/derived_files.h"
#include "query/views.h"

namespace logsmelt::query {
namespace {

struct HistoryFile {
  HistoryFile(const lake::Snapshot& snapshot, const VisitMethod& method, Day day) {
    const std::vector<lake::DataFile> files =
        files_of(snapshot, lake::kScoredTable, {.from = day, .to = day});
    rows = rows_in(files);
    path = derived_folder(snapshot.root, day) /
           fmt::format("{}.{}.cache", kHistoryFile, fingerprint_of(method.fingerprint, files));
  }

  [[nodiscard]] std::optional<DayHistory> read() const try {
    if (rows == 0) return DayHistory();
    if (rows < kRowsWorthDeriving) return std::nullopt;
    auto history = DayHistory::decode(std::string_view(io::Mapping(File(path, O_RDONLY)).as<char>()));
    if (!history) remove_derived(path);
    return history;
  } catch (const Error&) {
    return std::nullopt;
  }

  int64_t rows;
  Path path;
};

}  // namespace

bool HistoryCache::load(const lake::Snapshot& snapshot, const VisitMethod& method, Day day) {
  const HistoryFile file(snapshot, method, day);
  if (files_.contains(day) && files_.at(day) == file.path) return true;
  std::optional<DayHistory> history = file.read();
  if (!history) return false;
  days_[day] = std::move(*history);
  files_[day] = file.path;
  return true;
}

void HistoryCache::add(const lake::Snapshot& snapshot, const VisitMethod& method, Day day,
                       DayHistory history) {
  const HistoryFile file(snapshot, method, day);
  if (file.rows >= kRowsWorthDeriving && !file.read()) try_to_keep(file.path, history.encode());
  days_[day] = std::move(history);
  files_[day] = file.path;
}

void HistoryCache::keep_only(Day from, Day to) {
  const auto is_outside = [&](const auto& each) { return each.first < from || each.first > to; };
  std::erase_if(days_, is_outside);
  std::erase_if(files_, is_outside);
}

}  // namespace logsmelt::query
