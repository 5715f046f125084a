#include "query/visits/visit_tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "query/embedded.h"
#include "query/visits/signs.h"

namespace logsmelt::query {
namespace {

// Lets the judge rest at the end of a scope, however that ends.
using RestGuard = std::unique_ptr<Judge, decltype([](Judge* judge) { judge->rest(); })>;

}  // namespace

void VisitTables::judge(const lake::Snapshot& snapshot, std::span<const lake::DataFile> files) {
  std::vector<Day> days;
  for (const lake::DataFile& file : files) days.push_back(file.day);
  std::ranges::sort(days);
  days.erase(std::ranges::unique(days).begin(), days.end());
  const DayFingerprints fingerprints = visit_fingerprints(snapshot, {});
  marks_.keep_only(fingerprints, days);
  judged_ = {};
  const RestGuard guard(&judge_);
  for (const Day day : days) {
    const std::string& fingerprint = fingerprints.at(day);
    if (!marks_.load(snapshot, day, fingerprint)) {
      marks_.add(snapshot, judge_.judge(snapshot, day), fingerprint);
    }
    judged_.visits += marks_.totals(day).visits;
    judged_.proxied += marks_.totals(day).proxied;
  }
}

void VisitTables::describe(DuckDb& database, const lake::Snapshot& snapshot, const lake::FileFilter& days) {
  const DayFingerprints fingerprints = visit_fingerprints(snapshot, days);
  const RestGuard guard(&judge_);
  pieces_.fill(database, snapshot, fingerprints, resources_.memory / 3, [&](Day day) {
    JudgedDay judged = judge_.judge(snapshot, day);
    marks_.add(snapshot, judged, fingerprints.at(day));
    return judged;
  });
  database.execute("CREATE OR REPLACE VIEW _visits AS\n" +
                   fmt::format(fmt::runtime(embedded::visits()), fmt::arg("reason", reason_sql())));
}

JudgedDay VisitTables::judge_day(const lake::Snapshot& snapshot, Day day, const std::string& fingerprint) {
  const RestGuard guard(&judge_);
  JudgedDay judged = judge_.judge(snapshot, day);
  marks_.keep_only(visit_fingerprints(snapshot, {}), {});
  marks_.add(snapshot, judged, fingerprint);
  return judged;
}

}  // namespace logsmelt::query
