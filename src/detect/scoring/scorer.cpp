#include "detect/scoring/scorer.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "engine/steps/networks/network.h"

namespace logsmelt::detect {
namespace {

void measure_matches(const ClientHistory& history, Verdict& verdict) {
  const Flow& flow = *verdict.flow;
  MatchHistory::Summary summary = history.matches().summarize(flow, verdict.window_end);
  Values& values = verdict.values;
  values[Indicator::matches] = summary.matches;
  values[Indicator::matched_paths] = summary.paths;
  values[Indicator::match_share] =
      100 * summary.recent / std::max(summary.recent, values[Indicator::requests]);
  values[Indicator::redirected_share] = 100 * summary.redirected / summary.matches;
  // A page with the same time may be the one that follows the form, unless it is the form itself.
  const Millis page = history.first_page(verdict.window_end - flow.context());
  if (page < summary.first_in_step ||
      (page == summary.first_in_step && summary.redirected == 0 && values[Indicator::paths] == 1)) {
    values[Indicator::lead_ms] = summary.first_in_step - page;
  }
  verdict.path = std::move(summary.path);
  verdict.are_all_posts = summary.posts == summary.matches;
}

}  // namespace

Scorer::Scorer(Scoring scoring, VerdictVisitor visit, VerdictVisitor spare)
    : scoring_(std::move(scoring)),
      visit_(std::move(visit)),
      spare_(std::move(spare)),
      timing_{.pane = scoring_.pane(),
              .lookback = scoring_.lookback(),
              .short_gap = scoring_.short_gap,
              .pause = Scoring::kPause},
      counts_blocks_(scoring_.uses(Indicator::block_requests)) {
  // Sorting lets flows with the same window share one measurement. Those that select requests come last.
  std::ranges::stable_sort(scoring_.flows, {}, [](const Flow& flow) {
    return std::tuple(flow.bit != 0, flow.context(), flow.step);
  });
  for (const Flow& flow : scoring_.flows) {
    min_requests_.push_back(flow.bit != 0 ? 1 : flow.min_requests(true).value_or(1));
  }
}

void Scorer::add(const Request& request, ClientHistory& history, const BlockCount& block) const {
  if (!history.empty() && round_down(request.time, timing_.pane) > history.latest()) {
    score_steps(request.client, history, block, request.time);
  }
  history.add(request, timing_);
  if (request.matched == 0) return;
  for (const Flow& flow : scoring_.flows) {
    if ((request.matched & flow.bit) != 0) history.matches().add(request, flow);
  }
}

void Scorer::score_steps(Client client, const ClientHistory& history, const BlockCount& block,
                         Millis ended_by) const {
  const int64_t requests = history.requests();
  Values values;
  Millis step = 0;
  Millis end = 0;  // of that step
  int64_t in_window = 0;
  std::pair<Millis, Millis> window;
  bool is_measured = false;
  for (const auto& [flow, min_requests] : std::views::zip(scoring_.flows, min_requests_)) {
    if (flow.bit != 0 && history.matches().empty()) break;
    if (requests < min_requests) continue;
    if (std::exchange(step, flow.step) != flow.step) end = round_down(history.latest(), step) + step;
    if (end > ended_by || (flow.bit != 0 && !history.matches().matched_in_step(flow, end))) continue;
    const Millis start = end - flow.context();
    if (window != std::pair(start, end)) {
      window = {start, end};
      in_window = history.requests_since(start);
      is_measured = false;
    }
    if (in_window < min_requests) continue;
    if (!std::exchange(is_measured, true)) {
      values = history.measure(start);
      if (counts_blocks_) values[Indicator::block_requests] = block.between(start, end);
    }
    if (!flow.may_pass(values)) continue;
    Verdict verdict{.client = client,
                    .address = client.address(history.latest_host()),
                    .time = history.latest(),
                    .flow = &flow,
                    .window_end = end,
                    .score = 0,
                    .values = values};
    verdict.values[Indicator::repeated_posts] = history.repeated_posts(start);
    if (flow.bit != 0) measure_matches(history, verdict);
    judge(verdict);
  }
}

void Scorer::judge(Verdict& verdict) const {
  using engine::steps::Network;
  const Flow& flow = *verdict.flow;
  if (flow.uses(Indicator::hosting)) {
    verdict.values[Indicator::hosting] =
        engine::steps::network_of(verdict.address).use == Network::Use::hosting ? 1 : 0;
  }
  verdict.score = flow.score(verdict.values);
  if (verdict.score <= flow.threshold) return;
  const Network network = engine::steps::network_of(verdict.address);
  const bool is_public_proxy = network.use == Network::Use::proxy && !network.number.empty();
  if (!is_public_proxy || flow.kind == Abuse::denied) {
    visit_(verdict);
  } else if (spare_) {
    spare_(verdict);
  }
}

}  // namespace logsmelt::detect
