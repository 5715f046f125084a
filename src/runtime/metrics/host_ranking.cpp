#include "runtime/metrics/host_ranking.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>
#include <vector>

namespace logsmelt::runtime {

HostRanking::Scores::iterator HostRanking::weakest() {
  return std::ranges::min_element(chosen_, {}, &Scores::value_type::second);
}

void HostRanking::resize(size_t places) {
  places_ = places;
  while (chosen_.size() > places_) chosen_.erase(weakest());
}

// A score halves in a day.
void HostRanking::advance(Millis time) {
  const Millis elapsed = std::max<Millis>(0, time - std::exchange(decayed_at_, time));
  const double factor = std::exp2(-static_cast<double>(elapsed) / kMillisPerDay);
  for (Scores* scores : {&chosen_, &candidates_}) {
    for (double& score : std::views::values(*scores)) score *= factor;
  }
}

std::optional<std::string> HostRanking::add(const std::string& host, uint64_t requests) {
  // No host can double a score of half this, so a steady one keeps its place under any flood.
  constexpr double kHighestScore = 1000;
  if (requests == 0) return std::nullopt;
  const bool has_place = is_chosen(host);
  double& score = (has_place ? chosen_ : candidates_)[host];
  // The square root makes steady traffic count for more than a burst.
  score = std::min(kHighestScore, score + std::sqrt(static_cast<double>(requests)));
  if (has_place) return std::nullopt;

  std::optional<std::string> replaced;
  if (chosen_.size() == places_ && places_ > 0 && score > 1) {
    // The margin keeps similar hosts from taking turns.
    if (const auto last = weakest(); score > (2 * last->second) + 1) replaced = chosen_.extract(last).key();
  }
  if (chosen_.size() < places_) chosen_.insert(candidates_.extract(host));
  trim_candidates();
  return replaced;
}

void HostRanking::trim_candidates() {
  constexpr size_t kKept = 2048;
  if (candidates_.size() < 2 * kKept) return;
  std::vector<std::pair<std::string, double>> ranked(candidates_.begin(), candidates_.end());
  std::ranges::sort(ranked, std::greater(), &std::pair<std::string, double>::second);
  candidates_ = Scores(ranked.begin(), ranked.begin() + kKept);
}

}  // namespace logsmelt::runtime
