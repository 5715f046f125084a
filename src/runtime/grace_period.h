#pragma once

#include <atomic>
#include <chrono>

#include "runtime/signals.h"

namespace logsmelt::runtime {

// The time that work gets to finish after the signal to stop. It starts when that signal is first noticed.
class GracePeriod {
 public:
  // Without signals, it never starts.
  GracePeriod(const Signals* signals, std::chrono::seconds length) : signals_(signals), length_(length) {}

  // Any thread may call it.
  bool is_over() {
    if (signals_ == nullptr || !signals_->should_stop()) return false;
    auto unset = Clock::time_point::max();
    ends_at_.compare_exchange_strong(unset, Clock::now() + length_);
    return Clock::now() > ends_at_.load();
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Signals* signals_;
  std::chrono::seconds length_;
  std::atomic<Clock::time_point> ends_at_ = Clock::time_point::max();
};

}  // namespace logsmelt::runtime
