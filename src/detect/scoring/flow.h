#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "config/setting.h"
#include "core/time.h"
#include "detect/scoring/abuse.h"
#include "detect/scoring/indicators.h"
#include "detect/scoring/request.h"

namespace logsmelt::detect {

struct Rule {
  std::string name;
  Indicator indicator;
  std::optional<int64_t> above{};
  std::optional<int64_t> below{};
  double score = 10;
  bool is_enabled = true;  // a disabled rule still counts in the classic score, with less weight

  [[nodiscard]] bool hits(const Values& values) const {
    const int64_t value = values[indicator];
    return value != kNullInteger && (!above || value > *above) && (!below || value < *below);
  }
  bool operator==(const Rule&) const = default;
};

// Rules that are scored together, over a window that slides by a step.
struct Flow {
  static constexpr Millis kLongestBan = 30 * kMillisPerDay;
  static constexpr Millis kLongestContext = 3'600'000;

  std::string name;
  Millis window = 300'000;
  Millis step = 30'000;
  Millis ban = 3'600'000;
  double threshold = 0;
  std::vector<Rule> rules{};
  Abuse kind = Abuse::crawling;
  bool is_shadow = false;  // its verdicts are only recorded
  FlowBits bit = 0;        // set if it selects requests. It is then scored only in steps that have one

  // Returns nullopt if the flow is disabled.
  // It takes `bit` if it has `act` or `match`, which the caller reads.
  static std::optional<Flow> compile(const config::Setting& table, FlowBits bit, bool is_shadow);
  // The flow that gives verdicts to denied clients.
  static Flow for_deny_list(FlowBits bit);

  // How far back it sees all requests. In the rest of its window it sees only those that it selects.
  [[nodiscard]] Millis context() const { return bit == 0 ? window : std::min(window, kLongestContext); }
  [[nodiscard]] bool is_long() const { return window > context(); }

  [[nodiscard]] double score(const Values& values) const;
  // Whether a client can pass, given only what ClientHistory::measure() and its block's count say.
  [[nodiscard]] bool may_pass(const Values& values) const;
  [[nodiscard]] bool uses(Indicator indicator) const;
  // The fewest requests with which a window can exceed the threshold, or nullopt if no window can.
  // Without `counts_assets`, the requests for assets are left out of that number.
  [[nodiscard]] std::optional<int64_t> min_requests(bool can_detect_impostors,
                                                    bool counts_assets = true) const;

  bool operator==(const Flow&) const = default;
};

}  // namespace logsmelt::detect
