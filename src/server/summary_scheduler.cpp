#include "server/summary_scheduler.h"

#include <fmt/format.h>
#include <unistd.h>

#include "core/error.h"
#include "query/summaries/summaries.h"

namespace logsmelt::server {

void SummaryScheduler::scan() try {
  const lake::Snapshot snapshot = lake::Lake::open(lake_).snapshot();
  if (access(lake::summary_folder(snapshot.root).parent_path().c_str(), W_OK) != 0) return;
  std::map<Day, std::string> days = query::unsummarised_days(snapshot);
  for (const auto& [day, fingerprint] : days) {
    if ((!seen_ || (*seen_)[day] == fingerprint) && !failed_.contains(fingerprint)) {
      due_.emplace_back(day, fingerprint);
    }
  }
  seen_ = std::move(days);
} catch (const Error&) {
  due_.clear();  // queries will fail too, and they report the error
}

std::optional<QueryRequest> SummaryScheduler::next() {
  const bool is_first = !seen_;
  if (due_.empty()) {
    scan();
    if (!is_first || due_.empty()) return std::nullopt;
  }
  return QueryRequest{.kind = QueryRequest::Kind::summarise, .subject = format_day(due_.back().first)};
}

void SummaryScheduler::record_result(const QueryResponse& response) {
  if (response.status == 503) return;  // it was cancelled to run a query, and will be retried
  if (response.status != 200) {
    if (failed_.empty()) {
      warn_(fmt::format("{} could not be summarised, so its reports are slower: {}",
                        format_day(due_.back().first), trim(response.body)));
    }
    failed_.insert(due_.back().second);
  }
  due_.pop_back();
}

}  // namespace logsmelt::server
