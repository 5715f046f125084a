#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace logsmelt::net {

struct Metric {
  std::string_view name;  // a counter's name ends in _total
  std::string_view help;
  std::string_view label{};
};

// The label value that stands for all those beyond a limit.
inline constexpr std::string_view kOtherLabel = "(other)";

// Writes Prometheus's text format. It forbids a repeated metric or series, but two runs in one process have
// the same ones. So samples are grouped by metric, and those of one series are added up.
class Exposition {
 public:
  // Names and values. A value must be UTF-8.
  using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  // Begins a counter or a gauge. Its samples follow.
  void begin(const Metric& metric);
  void begin_histogram(const Metric& metric);
  // `suffix` is for a histogram: _bucket, _sum or _count.
  void add(Labels labels, double value, std::string_view suffix = {});

  // A metric with no sample is left out.
  [[nodiscard]] std::string text() const;

 private:
  struct Family {
    std::string header;
    std::map<std::string, size_t> indexes;
    std::vector<std::pair<std::string, double>> samples;  // in the order that a histogram needs
  };

  void begin(const Metric& metric, std::string_view type);

  std::map<std::string_view, Family> families_;
  std::string_view name_;
};

}  // namespace logsmelt::net
