#pragma once

#include <map>
#include <vector>

#include "core/batch.h"
#include "lake/entries.h"
#include "lake/writer/packed_numbers.h"

namespace logsmelt::lake {

// The buffered rows that go into one row group.
struct GroupRows {
  std::multimap<LogId, Buffer<Row>> by_log;  // a list for each day, in ascending order
  size_t size = 0;
  TimeSpan span = kNoTime;

  void add(const GroupRows& other);
};

// Buffers a table's batches until there are enough rows for a row group. Repeating text stays as codes of the
// engine's dictionaries, so adding a batch copies a few arrays and no strings.
class RowBuffer {
 public:
  explicit RowBuffer(Zone zone) : zone_(std::move(zone)) {}

  // Returns false if the engine has started new dictionaries since the buffered rows were added.
  [[nodiscard]] bool accepts(const Batch& batch) const;
  void add(const Batch& batch, LogId log);
  // Fills `to` with these rows of a column, log by log. A text column that is NULL throughout gets no codes.
  void unpack(size_t column, const GroupRows& rows, Column& to) const;
  void clear();

  // The most rows that one day has.
  [[nodiscard]] size_t largest_day() const { return largest_day_; }
  [[nodiscard]] size_t memory() const;
  [[nodiscard]] const std::map<Day, GroupRows>& days() const { return days_; }
  // How often the day changed from one row to the next.
  [[nodiscard]] size_t day_changes() const { return day_changes_; }

 private:
  struct Stored {
    Column column;  // only lists and maps have their rows here
    PackedNumbers values;
  };

  void add_text(const Column& from, Stored& to);
  void add_times(std::span<const Millis> times, LogId log);

  Zone zone_;
  std::vector<Stored> columns_;
  std::map<Day, GroupRows> days_;
  Day day_ = 0;
  size_t day_changes_ = 0;
  size_t rows_ = 0;
  size_t largest_day_ = 0;
  Buffer<Code> codes_;  // scratch
};

}  // namespace logsmelt::lake
