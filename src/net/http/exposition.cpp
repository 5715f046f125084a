#include "net/http/exposition.h"

#include <fmt/format.h>

#include "core/text.h"

namespace logsmelt::net {

void Exposition::begin(const Metric& metric) {
  begin(metric, metric.name.ends_with("_total") ? "counter" : "gauge");
}

void Exposition::begin_histogram(const Metric& metric) {
  begin(metric, "histogram");
}

void Exposition::begin(const Metric& metric, std::string_view type) {
  name_ = metric.name;
  families_[name_].header =
      fmt::format("# HELP logsmelt_{0} {1}\n# TYPE logsmelt_{0} {2}\n", name_, metric.help, type);
}

void Exposition::add(Labels labels, double value, std::string_view suffix) {
  std::string series = fmt::format("logsmelt_{}{}", name_, suffix);
  for (char before = '{'; const auto& [name, text] : labels) {
    series += fmt::format("{}{}=\"{}\"", std::exchange(before, ','), name,
                          replace_all(text, {{"\\", R"(\\)"}, {"\"", R"(\")"}, {"\n", R"(\n)"}}));
  }
  if (!std::empty(labels)) series += '}';
  Family& family = families_[name_];
  const auto [index, is_new] = family.indexes.try_emplace(series, family.samples.size());
  if (is_new) family.samples.emplace_back(std::move(series), 0);
  family.samples[index->second].second += value;
}

std::string Exposition::text() const {
  std::string text;
  for (const auto& [name, family] : families_) {
    if (!family.samples.empty()) text += family.header;
    for (const auto& [series, value] : family.samples) text += fmt::format("{} {}\n", series, value);
  }
  return text;
}

}  // namespace logsmelt::net
