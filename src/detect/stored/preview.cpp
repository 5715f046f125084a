#include "detect/stored/preview.h"

#include <algorithm>
#include <tuple>

#include "detect/scoring/reason.h"
#include "detect/stored/pieces.h"
#include "lake/parquet/column_scan.h"

namespace logsmelt::detect {
namespace {

using Findings = std::map<Client, Finding>;

// It prefers a verdict that names a path, and then the latest.
void note_finding(Findings& findings, Client client, const Finding& finding) {
  const auto rank = [](const Finding& each) { return std::tuple(!each.path.empty(), each.time, each.flow); };
  const auto [known, is_new] = findings.try_emplace(client, finding);
  if (!is_new && rank(finding) > rank(known->second)) known->second = finding;
}

void add_stored_findings(const lake::Snapshot& snapshot, TimeSpan span, bool in_chinese, Findings& findings) {
  enum : uint8_t { kTime, kAddress, kFlow, kKind, kPath, kEnglish, kChinese };
  Schema columns{.table = verdict_schema().table, .fields = {}};
  for (const char* name : {"ts", "client_ip", "flow", "kind", "path", "reason", "reason_zh"}) {
    columns.fields.push_back(verdict_schema().fields[verdict_schema().index_of(name)]);
  }
  const auto add = [&](const Batch& batch) {
    for (Row row = 0; row < batch.rows(); ++row) {
      const auto text = [&](size_t column) { return std::string(batch[column].text(row)); };
      const auto client = Address::parse(text(kAddress)).and_then(Client::of);
      if (!client) continue;
      note_finding(findings, *client,
                   {.time = batch[kTime].integers[row],
                    .flow = text(kFlow),
                    .kind = text(kKind),
                    .path = text(kPath),
                    .reason = text(in_chinese && !text(kChinese).empty() ? kChinese : kEnglish)});
    }
  };
  lake::ColumnScan reader(columns, size_t{4} << 20);
  for (const lake::DataFile& file : snapshot.files) {
    if (file.table == columns.table && file.span.overlaps(span)) {
      reader.read(snapshot.root / file.relative_path(), span, add);
    }
  }
}

}  // namespace

Preview preview(const lake::Snapshot& snapshot, const Policy& policy, const lake::FileFilter& days,
                size_t memory, bool in_chinese) {
  std::vector<TimeSpan> changes;
  for (const lake::DataFile& file : snapshot.files) {
    if (file.table == lake::kScoredTable && file.day >= days.from.value_or(file.day) &&
        file.day <= days.to.value_or(file.day)) {
      changes.push_back(file.span);
    }
  }
  std::ranges::sort(changes, {}, &TimeSpan::from);
  std::vector<Piece> pieces = affected_by(changes, policy.scoring);
  std::erase_if(pieces, [](Piece piece) { return piece.only_long_flows; });

  Preview result;
  const auto add = [&](const Verdict& verdict) {
    note_finding(verdict.flow->is_shadow ? result.shadowed : result.flagged, verdict.client,
                 {.time = verdict.time,
                  .flow = verdict.flow->name,
                  .kind = std::string(kind_of(verdict.flow->kind).name),
                  .path = verdict.path,
                  .reason = in_chinese ? chinese_reason(verdict) : english_reason(verdict)});
  };
  for (const Piece piece : pieces) add_stored_findings(snapshot, piece.span, in_chinese, result.cleared);
  RequestSorter sorter(memory);
  for (const Piece piece : cut_for_workers(pieces, snapshot, policy.scoring, 1)) {
    scan_stored(snapshot, policy, piece, sorter, {.verdict = add, .spared = {}, .check_cancelled = [] {}});
  }
  std::erase_if(result.shadowed, [&](const auto& entry) { return result.flagged.contains(entry.first); });
  result.unchanged =
      std::erase_if(result.flagged, [&](const auto& entry) { return result.cleared.erase(entry.first) > 0; });
  return result;
}

}  // namespace logsmelt::detect
