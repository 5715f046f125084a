#include "runtime/metrics/request_counts.h"

#include <algorithm>
#include <functional>

namespace logsmelt::runtime {

HostCounts& HostCounts::operator+=(const HostCounts& other) {
  const auto add = [](auto& to, const auto& from) {
    std::ranges::transform(to, from, to.begin(), std::plus());
  };
  for (size_t status = 0; status < requests.size(); ++status) add(requests[status], other.requests[status]);
  add(durations, other.durations);
  seconds += other.seconds;
  return *this;
}

uint64_t HostCounts::accepted() const {
  uint64_t sum = 0;
  for (size_t status = 0; status < requests.size(); ++status) {
    if (status != 4) sum = std::ranges::fold_left(requests[status], sum, std::plus());
  }
  return sum;
}

RequestCounts& RequestCounts::operator+=(const RequestCounts& other) {
  for (const auto& [host, counts] : other.hosts) hosts[host] += counts;
  late += other.late;
  newest = std::max(newest, other.newest);
  return *this;
}

}  // namespace logsmelt::runtime
