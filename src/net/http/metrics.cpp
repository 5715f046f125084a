#include "net/http/metrics.h"

#include "core/json.h"
#include "core/unicode.h"

namespace logsmelt::net {
namespace {

constexpr Metric kRecords{.name = "records_total", .help = "Input records, by outcome", .label = "outcome"};
constexpr Metric kFiltered{
    .name = "filtered_total", .help = "Records that a filter dropped", .label = "rule"};
constexpr Metric kRejected{.name = "rejected_total", .help = "Records that were rejected", .label = "reason"};
constexpr Metric kNoted{
    .name = "noted_total", .help = "Problems found in records that were kept", .label = "kind"};
constexpr Metric kRows{.name = "rows_total", .help = "Rows produced", .label = "table"};

}  // namespace

double& Metrics::value_of(const Metric& metric, std::string_view label) {
  constexpr size_t kMostLabels = 1000;
  Family& family = families_[metric.name];
  family.metric = &metric;
  std::string text;
  append_as_utf8(label, text);
  if (family.values.size() >= kMostLabels && !family.values.contains(text)) text = kOtherLabel;
  return family.values[text];
}

void Metrics::add(const Metric& metric, double amount, std::string_view label) {
  const std::scoped_lock lock(mutex_);
  value_of(metric, label) += amount;
}

void Metrics::set(const Metric& metric, double value, std::string_view label) {
  const std::scoped_lock lock(mutex_);
  value_of(metric, label) = value;
}

void Metrics::add(const Ledger& ledger) {
  const auto add_all = [&](const Metric& metric, const Ledger::Counts& counts) {
    for (const auto& [name, count] : counts) add(metric, static_cast<double>(count), name);
  };
  add_all(kRecords,
          {{"kept", ledger.kept}, {"filtered", ledger.filtered()}, {"rejected", ledger.rejected()}});
  add_all(kFiltered, ledger.filtered_by);
  add_all(kRejected, ledger.rejected_by);
  add_all(kNoted, ledger.noted);
  add_all(kRows, ledger.rows);
}

void Metrics::attach(const MetricSet& set) {
  const std::scoped_lock lock(mutex_);
  sets_.push_back(&set);
}

void Metrics::write_families(Exposition& out) const {
  for (const auto& [name, family] : families_) {
    out.begin(*family.metric);
    for (const auto& [label, value] : family.values) {
      if (family.metric->label.empty()) {
        out.add({}, value);
      } else {
        out.add({{family.metric->label, label}}, value);
      }
    }
  }
}

HttpResponse Metrics::handle(const HttpRequest& request) const {
  if (request.path == "/healthz") return {.body = Json::object({{"status", "ok"}}).line()};
  if (request.path != "/metrics") return HttpResponse::error(404, "there is no such path");
  Exposition out;
  std::unique_lock lock(mutex_);
  write_families(out);
  const std::vector<const MetricSet*> sets = sets_;
  lock.unlock();
  for (const MetricSet* set : sets) set->write(out);
  return {.body = out.text(), .type = "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace logsmelt::net
