#include "lake/writer/open_files.h"

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace logsmelt::lake {

void OpenFiles::write(Day day, const RowBuffer& buffer, const GroupRows& rows, ChunkWriter& chunks) {
  constexpr int64_t kFileSize = int64_t{256} << 20;
  constexpr size_t kFooterBytesPerColumn = 700;
  Open& open = file_for(day);
  std::vector<FilePart>& parts = open.entry.parts;
  for (const auto& [log, some] : rows.by_log) {
    if (parts.empty() || parts.back().log != log) parts.push_back({.log = log});
    parts.back().rows += std::ssize(some);
  }
  open.entry.span.extend(rows.span);
  open.file->write_row_group(
      rows.size, [&](size_t index, Column& to) { buffer.unpack(index, rows, to); }, chunks);
  ++open.row_groups;
  ++row_groups_;
  if (open.file->bytes() >= kFileSize) close(day);
  // A file's footer grows in memory until it is closed.
  if (row_groups_ * schema_.fields.size() * kFooterBytesPerColumn > limits_.memory / 2 && !open_.empty()) {
    close(std::ranges::max_element(open_, {}, [](const auto& entry) {
            return entry.second.row_groups;
          })->first);
  }
}

OpenFiles::Open& OpenFiles::file_for(Day day) {
  if (!open_.contains(day)) {
    if (open_.size() >= limits_.open_files) {
      close(std::ranges::min_element(open_, {}, [](const auto& entry) {
              return entry.second.last_use;
            })->first);
    }
    DataFile entry{.table = schema_.table,
                   .day = day,
                   .name = staging_.new_name(),
                   .columns = join(schema_.names(), ","),
                   .span = kNoTime};
    auto file = std::make_unique<ParquetFile>(staging_.path_of(entry.name), schema_,
                                              durable_ ? staging_.flavor() : ParquetFlavor::standard);
    open_.emplace(day, Open{.entry = std::move(entry), .file = std::move(file)});
  }
  open_.at(day).last_use = ++uses_;
  return open_.at(day);
}

void OpenFiles::close(Day day) {
  Open open = std::move(open_.extract(day).mapped());
  row_groups_ -= open.row_groups;
  open.file->close(staging_.zone_name(), durable_);
  open.entry.rows = open.file->rows();
  open.entry.bytes = open.file->bytes();
  open.entry.checksum = open.file->checksum();
  closed_.push_back(std::move(open.entry));
}

std::vector<DataFile> OpenFiles::finish() {
  while (!open_.empty()) close(open_.begin()->first);
  return std::exchange(closed_, {});
}

}  // namespace logsmelt::lake
