#include "publish/published_file.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace logsmelt::publish {
namespace {

constexpr const char* kArchivedTag = "logsmelt.archived";

}  // namespace

std::optional<PublishedFile> PublishedFile::of(delta::AddFile action) {
  static const RE2 kPath(R"(ym=(\d{4})(\d\d)/day=(\d\d)/([\w-]+)\.([0-9a-f]{12})\.\d+\.parquet)");
  PublishedFile file{.name = {}, .lake = {}, .action = std::move(action)};
  int year = 0;
  int month = 0;
  int day_of_month = 0;
  if (!RE2::FullMatch(file.action.path, kPath, &year, &month, &day_of_month, &file.name, &file.lake)) {
    return std::nullopt;
  }
  return make_day(year, month, day_of_month).transform([&](Day day) {
    file.day = day;
    return std::move(file);
  });
}

PublishedFile PublishedFile::of(const lake::DataFile& file, const Schema& schema, const std::string& lake) {
  const std::string date = format_day(file.day);
  const std::string month = date.substr(0, 4) + date.substr(5, 2);
  return {.name = file.name,
          .lake = lake,
          .day = file.day,
          .action = {.path = fmt::format("ym={}/day={}/{}.{}.{}.parquet", month, date.substr(8), file.name,
                                         lake, now()),
                     .partition = {{"ym", month}, {"day", date.substr(8)}},
                     .size = file.bytes,
                     .modified = now(),
                     .stats = delta::file_stats(file.rows, schema.fields.front().name, file.span)}};
}

bool PublishedFile::is_archived() const {
  return action.tags.contains(kArchivedTag);
}

void PublishedFile::archive() {
  action.tags[kArchivedTag] = "true";
}

delta::RemoveFile PublishedFile::removal() const {
  return {.path = action.path, .time = now(), .partition = action.partition, .size = action.size};
}

}  // namespace logsmelt::publish
