#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>

#include "core/error.h"
#include "core/retry_policy.h"

namespace logsmelt::store {

// Thrown when a Retrier gives up. Any other Error is the server's answer.
class NoAnswer : public Error {
 public:
  explicit NoAnswer(const Error& error) : Error(error) {}
};

// Repeats requests to one server, with longer and longer pauses. It is thread-safe.
class Retrier {
 public:
  // Returns why it failed if another attempt may succeed, and nothing if it is done.
  using Attempt = std::function<std::optional<std::string>()>;

  Retrier(std::string server, RetryPolicy policy) : server_(std::move(server)), policy_(std::move(policy)) {}

  void run(const Attempt& attempt);
  [[nodiscard]] bool should_stop() const { return policy_.should_stop(); }

 private:
  std::string server_;
  RetryPolicy policy_;
  std::atomic<bool> has_warned_ = false;
};

// Whether a request that got this HTTP status may succeed later.
constexpr bool is_temporary_status(int status) {
  return status == 408 || status == 429 || (status >= 500 && status != 501);
}

}  // namespace logsmelt::store
