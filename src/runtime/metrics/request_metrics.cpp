#include "runtime/metrics/request_metrics.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/metrics/request_counter.h"

namespace logsmelt::runtime {
namespace {

constexpr net::Metric kRequestsByHost{.name = "requests_total",
                                      .help = "Committed requests, by host, status class and kind of client"};
constexpr net::Metric kDurations{.name = "request_duration_seconds",
                                 .help = "The request_time of committed requests"};
constexpr net::Metric kLate{.name = "late_requests_total",
                            .help = "Committed requests that were older than monitor.late_after when read"};

}  // namespace

void RequestMetrics::use(const Config& config) {
  const RequestColumns columns(config.pipeline.tables.front());
  const std::scoped_lock lock(mutex_);
  has_requests_ = columns.status.has_value();
  has_clients_ = columns.is_bot.has_value();
  has_durations_ = columns.request_time.has_value();
  fixed_ = config.monitor.hosts;
  fixed_.emplace_back(kNoHost);
  if (columns.host) fixed_.emplace_back(net::kOtherLabel);
  for (const std::string& host : fixed_) {
    ranking_.remove(host);
    hosts_.try_emplace(host);
  }
  ranking_.resize(config.monitor.max_hosts);
  std::erase_if(hosts_, [&](const auto& host) {
    return !ranking_.is_chosen(host.first) && !std::ranges::contains(fixed_, host.first);
  });
}

void RequestMetrics::add(const RequestCounts& counts) {
  std::vector<std::pair<uint64_t, std::string>> unlabelled;
  const std::scoped_lock lock(mutex_);
  late_ += counts.late;
  ranking_.advance(now());
  for (const auto& [host, added] : counts.hosts) {
    if (const auto known = hosts_.find(host); known == hosts_.end()) {
      unlabelled.emplace_back(added.accepted(), host);
    } else {
      known->second += added;
      if (ranking_.is_chosen(host)) ranking_.add(host, added.accepted());
    }
  }
  std::ranges::sort(unlabelled, std::greater());
  for (const auto& [accepted, host] : unlabelled) {
    // Its counts do not move to (other), where they would look like a burst of new requests.
    if (const auto replaced = ranking_.add(host, accepted)) hosts_.erase(*replaced);
    hosts_[ranking_.is_chosen(host) ? host : std::string(net::kOtherLabel)] += counts.hosts.at(host);
  }
}

bool RequestMetrics::has_label(const std::string& host) const {
  const std::scoped_lock lock(mutex_);
  return hosts_.contains(host);
}

void RequestMetrics::write(net::Exposition& out) const {
  const std::scoped_lock lock(mutex_);
  if (!has_requests_) return;
  write_requests(out);
  if (has_durations_) write_durations(out);
  out.begin(kLate);
  out.add({}, static_cast<double>(late_));
}

void RequestMetrics::write_requests(net::Exposition& out) const {
  out.begin(kRequestsByHost);
  for (const auto& [host, counts] : hosts_) {
    for (size_t status = 0; status < kStatusClasses.size(); ++status) {
      for (size_t client = 0; client < kClientKinds.size(); ++client) {
        // rate() misses the first requests of a series that does not start at 0.
        const bool is_expected = status >= 2 && (client > 0) == has_clients_;
        const uint64_t count = counts.requests[status][client];
        if (count == 0 && !is_expected) continue;
        out.add({{"host", host}, {"status", kStatusClasses[status]}, {"client", kClientKinds[client]}},
                static_cast<double>(count));
      }
    }
  }
}

void RequestMetrics::write_durations(net::Exposition& out) const {
  out.begin_histogram(kDurations);
  for (const auto& [host, counts] : hosts_) {
    double count = 0;
    for (size_t bucket = 0; bucket < counts.durations.size(); ++bucket) {
      count += static_cast<double>(counts.durations[bucket]);
      const std::string bound =
          bucket < kDurationBounds.size() ? fmt::to_string(kDurationBounds[bucket]) : "+Inf";
      out.add({{"host", host}, {"le", bound}}, count, "_bucket");
    }
    out.add({{"host", host}}, counts.seconds, "_sum");
    out.add({{"host", host}}, count, "_count");
  }
}

}  // namespace logsmelt::runtime
