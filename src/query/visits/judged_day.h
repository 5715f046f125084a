#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/batch.h"
#include "io/mapping.h"
#include "lake/lake.h"
#include "query/visits/activity.h"
#include "query/visits/mark.h"

namespace logsmelt::query {

// The marks of a day's rows, in the order of its files. This is all that most reports need.
class DayMarks {
 public:
  // Of the day's visits that have a page and whose agent names no bot.
  struct Totals {
    uint64_t visits = 0;
    uint64_t proxied = 0;
  };

  explicit DayMarks(io::Mapping bytes = {}) : bytes_(std::move(bytes)) {}
  static size_t size_for(int64_t rows) { return sizeof(Totals) + (static_cast<size_t>(rows) * sizeof(Mark)); }

  [[nodiscard]] Totals& totals() const { return bytes_.as<Totals>().front(); }
  [[nodiscard]] std::span<Mark> marks() const {
    return bytes_.as<Mark>().subspan(sizeof(Totals) / sizeof(Mark));
  }
  [[nodiscard]] std::string_view bytes() const { return std::string_view(bytes_.as<char>()); }

 private:
  io::Mapping bytes_;
};

// The part of a visit that falls on the day.
struct JudgedVisit {
  uint64_t shown;  // see Judgement
  Mark mark;       // without what depends on the row
  bool is_bot;
  bool continues;  // it began on the day before
  bool is_continued;
  Offset first;
  uint32_t requests;
};

// A day's rows, each with its visit.
struct JudgedDay {
  static constexpr int kIndexBits = 23;  // a visit's number is its bucket, and then its index in that

  // Rows of `hits`, with their items of `marks` and of `numbers`.
  struct Rows {
    Batch& batch;
    std::span<const Mark> marks;
    std::span<const uint32_t> visits;
  };

  [[nodiscard]] const JudgedVisit& visit(uint32_t number) const {
    return visits[number >> kIndexBits][number & ((1U << kIndexBits) - 1)];
  }

  // Reads these columns of every row. A page's `path` includes the query parameters that name it. `flush` is
  // called when the codes that were visited so far are about to become invalid, and at the end.
  void scan(Schema columns, size_t memory, const std::function<void(const Rows&)>& visit,
            const std::function<void()>& flush) const;

  Day day = 0;
  std::vector<Path> files;
  std::vector<std::string> page_keys;
  DayMarks marks;
  io::Mapping numbers;  // a uint32_t for each row
  std::vector<std::vector<JudgedVisit>> visits;
};

}  // namespace logsmelt::query
