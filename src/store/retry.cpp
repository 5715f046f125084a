#include "store/retry.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "core/deadline.h"
#include "core/error.h"

namespace logsmelt::store {

void Retrier::run(const Attempt& attempt) {
  using namespace std::chrono_literals;
  const Deadline quiet(2s);
  std::optional<Deadline> last;
  for (auto pause = 50ms;; pause = std::min(2 * pause, 5000ms)) {
    const std::optional<std::string> why = attempt();
    if (!why) break;
    // It counts from the first failure, because a transfer that stalls takes long to fail.
    if (policy_.longest && !last) last.emplace(std::chrono::milliseconds(*policy_.longest));
    if (should_stop() || (last && last->has_passed())) {
      throw NoAnswer(failure(fmt::format("no answer from {}: {}", server_, *why)));
    }
    if (quiet.has_passed() && !has_warned_.exchange(true)) {
      policy_.warn(fmt::format("waiting for {}: {}", server_, *why));
    }
    for (const Deadline next(pause); !next.has_passed() && !should_stop();) std::this_thread::sleep_for(25ms);
  }
  if (has_warned_.exchange(false)) policy_.note(fmt::format("{} has answered", server_));
}

}  // namespace logsmelt::store
