#include "erase/published.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <ranges>

#include "core/checksum.h"
#include "core/text.h"
#include "lake/parquet/footer.h"
#include "lake/writer/table_writer.h"
#include "publish/publisher.h"
#include "publish/uploads.h"
#include "query/spill_folder.h"

namespace logsmelt::erase {
namespace {

using publish::PublishedFile;

// Returns the checksum.
uint32_t download(const store::StorePath& from, const Path& to) {
  constexpr uint64_t kPiece = uint64_t{16} << 20;
  const auto missing = [&] { return failure(fmt::format("{} is missing", from.url())); };
  const std::optional<store::Object> object = from.store->find(from.key);
  if (!object) throw missing();
  make_directories(to.parent_path());
  File file(to, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  uint32_t sum = 0;
  for (uint64_t offset = 0; offset < object->size; offset += kPiece) {
    const auto piece = from.store->read(*object, offset, std::min(kPiece, object->size - offset));
    if (!piece) throw missing();
    file.write(*piece);
    sum = checksum(*piece, sum);
  }
  return sum;
}

// One day of a published table, as a temporary lake.
class DownloadedDay {
 public:
  DownloadedDay(lake::Lake& lake, const store::StorePath& folder, const std::string& table,
                std::span<const PublishedFile> files)
      : lake_(lake),
        files_(files),
        snapshot_{.root = folder_.path(),
                  .schemas = lake.catalog().schemas(),
                  .files = {},
                  .settings = lake.catalog().settings()},
        schema_(*std::ranges::find(snapshot_.schemas, table, &Schema::table)) {
    for (const PublishedFile& published : files) {
      lake::DataFile file{.table = table,
                          .day = published.day,
                          .name = published.name,
                          .columns = {},
                          .bytes = published.action.size};
      const Path path = snapshot_.root / file.relative_path();
      file.checksum = download({.store = folder.store, .key = folder.key + published.action.path}, path);
      const lake::Footer footer = lake::read_footer(path);
      for (const Field& field : footer.fields) {
        if (!schema_.find(field.name)) schema_.fields.push_back(field);
      }
      file.columns = join(Schema{.table = table, .fields = footer.fields}.names(), ",");
      file.rows = footer.rows;
      file.parts = {{.log = lake::kNoLog, .rows = footer.rows}};
      snapshot_.files.push_back(std::move(file));
    }
  }

  [[nodiscard]] const lake::Snapshot& snapshot() const { return snapshot_; }

  void erase(const lake::RowSelection& selection, lake::WriterLimits limits,
             publish::Publisher& publisher) const {
    lake::Staging staging(lake_);
    lake::TableWriter writer(staging, schema_, lake_.zone(), limits);
    std::vector<PublishedFile> removed;
    for (const auto& [file, published] : std::views::zip(snapshot_.files, files_)) {
      if (!selection.contains(file.name)) continue;
      removed.push_back(published);
      copy_other_rows(file, selection.at(file.name), limits, writer);
    }
    std::vector<PublishedFile> added;
    publish::Uploads uploads(lake_);
    for (const lake::DataFile& file : writer.finish()) {
      added.push_back(PublishedFile::of(file, schema_, publisher.lake_id()));
      uploads.add(staging.path_of(file.name), file, added.back());
    }
    uploads.send(publisher.folder_of(schema_.table));
    publisher.replace_archived(schema_.table, std::move(removed), std::move(added));
  }

 private:
  void copy_other_rows(const lake::DataFile& file, const std::vector<bool>& is_erased,
                       lake::WriterLimits limits, lake::TableWriter& writer) const {
    size_t next = 0;
    const auto copy = [&](Batch& batch, lake::LogId log) {
      Buffer<Row> kept;
      for (Row row = 0; row < batch.rows(); ++row) {
        if (!is_erased[next++]) kept.push_back(row);
      }
      batch.keep(kept);
      writer.add(batch, log);
    };
    lake::ParquetReader(schema_, limits.memory / 2).read(snapshot_.root / file.relative_path(), file, copy);
  }

  lake::Lake& lake_;
  std::span<const PublishedFile> files_;
  query::SpillFolder folder_;
  lake::Snapshot snapshot_;
  Schema& schema_;  // in snapshot_
};

std::map<std::string, uint64_t> search_published(const PublishedEraser& eraser,
                                                 const publish::Destination& destination, bool erases) {
  publish::Publisher publisher(eraser.lake, destination, {}, eraser.policy);
  std::vector<std::string> tables;
  for (const Schema& schema : eraser.lake.catalog().schemas()) {
    if (publisher.has_published(schema.table)) tables.push_back(schema.table);
  }
  const lake::FolderLock lock = publisher.lock();
  std::map<std::string, uint64_t> rows;
  for (const std::string& table : tables) {
    if (erases) publisher.publish(table);
    std::vector<PublishedFile> files = publisher.archived_files(table);
    std::ranges::sort(files, {}, &PublishedFile::day);
    const auto same_day = [](const PublishedFile& a, const PublishedFile& b) { return a.day == b.day; };
    for (const auto some : files | std::views::chunk_by(same_day)) {
      const DownloadedDay day(eraser.lake, publisher.folder_of(table), table, some);
      const Found found = eraser.search(day.snapshot());
      if (found.selection.empty()) continue;
      rows[table] += found.rows.at(table);
      if (erases) day.erase(found.selection, eraser.limits, publisher);
    }
  }
  return rows;
}

}  // namespace

std::map<std::string, uint64_t> PublishedEraser::count(const publish::Destination& destination) const {
  return search_published(*this, destination, false);
}

std::map<std::string, uint64_t> PublishedEraser::erase(const publish::Destination& destination) const {
  return search_published(*this, destination, true);
}

}  // namespace logsmelt::erase
