#pragma once

#include "query/derived_table.h"
#include "query/summaries/summary.h"
#include "query/visits/judged_day.h"

namespace logsmelt::query {

// Counts a day's rows for one summary, and writes its file. The keys of a row are packed into a text, so that
// a Dictionary numbers the groups.
class SummaryWriter {
 public:
  // The columns of `hits` that these summaries need.
  static Schema columns_for(std::span<const Summary> summaries, const Schema& hits);

  // `folds_ids` is false if the lake's rules for routes may need the ids.
  SummaryWriter(const Summary& summary, const Schema& hits, const Path& file, size_t memory, bool folds_ids);

  void add(const JudgedDay::Rows& rows);
  // Writes the groups so far.
  void flush();
  void finish() { table_.finish(); }

 private:
  struct Sums {
    int64_t rows = 0;
    int64_t bytes = 0;
    Millis latest = INT64_MIN;
  };

  void pack_keys(const JudgedDay::Rows& rows);
  void pack_column(const Column& column, size_t key);
  void unpack_group(Code group);
  void add_client_columns(std::span<Column> columns, Mark mark);

  const Summary& summary_;
  std::vector<Field> keys_;
  size_t width_;  // of a packed row, in words
  size_t memory_;
  bool folds_ids_;
  Schema schema_;
  DerivedTable table_;

  Buffer<Row> selected_;
  Buffer<uint32_t> packed_;
  Buffer<std::string_view> texts_;
  Buffer<Code> codes_;
  Dictionary groups_;
  Buffer<Sums> sums_;  // by group
  std::shared_ptr<Dictionary> shapes_ = std::make_shared<Dictionary>();
  Memo<Code> shape_of_path_{kUnknownCode};
  std::vector<Column> out_;
};

}  // namespace logsmelt::query
