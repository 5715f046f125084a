#include "detect/scoring/client_history.h"

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "core/keep_if.h"

namespace logsmelt::detect {
namespace {

// Like std::ranges::lower_bound, but with no branch on the result of a comparison, which cannot be predicted.
auto first_at_least(auto& items, auto value, auto member) {
  auto first = items.begin();
  for (auto count = std::ssize(items); count > 0; count /= 2) {
    first += (first[count / 2].*member < value ? 1 : 0) * (count - (count / 2));
  }
  return first;
}

}  // namespace

void ClientHistory::add(const Request& request, const Timing& timing) {
  const bool is_in_order = request.time >= latest_;
  if (is_in_order) {
    if (empty() || request.time >= panes_.back().start + timing.pane) {
      open_pane(round_down(request.time, timing.pane), timing.lookback);
    }
    latest_host_ = request.time == latest_ ? std::max(latest_host_, request.host) : request.host;
    latest_ = request.time;
  }
  ++requests_;
  auto& sums = panes_.back().sums;
  ++sums[all];
  if (request.is_impostor) ++sums[impostors];
  if (request.is_browser) ++sums[browsers];
  count_distinct(agents, request.agent);
  count_distinct(routes, request.route);
  if (request.is_critical) {
    ++sums[critical];
    count_distinct(sessions, request.session);
    if (is_in_order) time_critical(request.time, timing.short_gap);
  }
  if (request.is_asset) {
    ++sums[assets];
    return;
  }
  if (request.is_page) {
    ++sums[pages];
    count_distinct(page_paths, request.path);
    if (!request.is_call) panes_.back().first_page = std::min(panes_.back().first_page, request.time);
  }
  if (request.is_not_found) ++sums[not_found];
  if (!request.has_referer) ++sums[no_referer];
  if (request.is_post) {
    ++sums[all_posts];
    count_post(request.path);
  }
  count_distinct(paths, request.path);
  if (is_in_order) time_action(request.time, timing.pause);
}

void ClientHistory::open_pane(Millis start, Millis lookback) {
  // Evict several panes at once, because erasing moves all the others.
  if (!empty() && panes_[panes_.size() / 4].start < start - lookback) {
    const auto kept = first_at_least(panes_, start - lookback, &Pane::start);
    for (const Pane& pane : std::ranges::subrange(panes_.begin(), kept)) {
      posted_paths_ -= pane.posts.size();
      ++evicted_;
    }
    panes_.erase(panes_.begin(), kept);
    for (auto& values : last_seen_) {
      values.resize(keep_if(values, [&](HashEntry seen) { return seen.value >= evicted_; }));
    }
  }
  panes_.push_back({.start = start, .requests_before = requests_});
}

void ClientHistory::time_critical(Millis time, Millis short_gap) {
  const auto before = std::exchange(last_critical_, Event{.time = time, .pane = newest()});
  if (!before) return;
  if (Pane* pane = find(before->pane)) {
    pane->smallest_gap = std::min(pane->smallest_gap, time - before->time);
    if (time - before->time < short_gap) ++pane->sums[short_gaps];
  }
}

// Each gap is compared only with the next one, so an occasional long pause does not hide a regular rhythm.
void ClientHistory::time_action(Millis time, Millis pause) {
  const auto busy = std::exchange(last_request_, time);
  if (busy && time - *busy < pause) return;
  ++panes_.back().sums[actions];
  const auto [first, second] = actions_;
  actions_ = {second, Event{.time = time, .pane = newest()}};
  if (!first || !second) return;
  if (Pane* pane = find(first->pane)) {
    const Millis difference = std::abs((time - second->time) - (second->time - first->time));
    ++pane->sums[gap_pairs];
    pane->sums[unevenness] += static_cast<uint32_t>(1000 * difference / (time - first->time));
  }
}

void ClientHistory::count_distinct(Sum kind, uint32_t hash) {
  if (hash == 0) return;
  std::vector<HashEntry>& values = last_seen_[kind];
  ++panes_.back().sums[kind];
  const auto place = first_at_least(values, hash, &HashEntry::hash);
  if (place != values.end() && place->hash == hash) {
    --find(std::exchange(place->value, newest()))->sums[kind];
    return;
  }
  values.insert(place, {.hash = hash, .value = newest()});
  if (values.size() < 2 * kMaxDistinct) return;
  // A dropped value may be counted twice, but only in a window that also contains all the kept values. Such a
  // window is already at the limit.
  std::ranges::nth_element(values, values.begin() + kMaxDistinct, std::greater(), &HashEntry::value);
  values.resize(kMaxDistinct);
  std::ranges::sort(values, {}, &HashEntry::hash);
}

// If there are too many paths, it keeps those with the lowest hashes, so the result does not depend on order.
void ClientHistory::count_post(uint32_t path) {
  constexpr size_t kMaxPaths = 32;
  std::vector<HashEntry>& posts = panes_.back().posts;
  posted_paths_ -= posts.size();
  auto place = std::ranges::lower_bound(posts, path, {}, &HashEntry::hash);
  if (place == posts.end() || place->hash != path) place = posts.insert(place, {.hash = path, .value = 0});
  ++place->value;
  if (posts.size() > kMaxPaths) posts.pop_back();
  posted_paths_ += posts.size();
}

int64_t ClientHistory::requests_since(Millis from) const {
  const auto first = first_at_least(panes_, from, &Pane::start);
  return first == panes_.end() ? 0 : requests_ - first->requests_before;
}

Millis ClientHistory::first_page(Millis from) const {
  const auto pane = std::find_if(first_at_least(panes_, from, &Pane::start), panes_.end(),
                                 [](const Pane& each) { return each.first_page != INT64_MAX; });
  return pane == panes_.end() ? INT64_MAX : pane->first_page;
}

int64_t ClientHistory::repeated_posts(Millis from) const {
  std::vector<HashEntry> posts;
  for (const Pane& pane : panes_ | std::views::reverse) {
    if (pane.start < from) break;
    if (!pane.posts.empty()) posts.append_range(pane.posts);
  }
  std::ranges::sort(posts, {}, &HashEntry::hash);
  int64_t most = 0;
  for (const auto& path :
       posts | std::views::chunk_by([](HashEntry a, HashEntry b) { return a.hash == b.hash; })) {
    int64_t count = 0;
    for (const HashEntry some : path) count += some.value;
    most = std::max(most, count);
  }
  return most;
}

Values ClientHistory::measure(Millis from) const {
  constexpr int64_t kMinPairs = 8;
  static constexpr Values kNoValues = [] {
    Values values;
    values.all.fill(kNullInteger);
    return values;
  }();
  std::array<uint32_t, kSums> sums{};  // narrow, so that adding a pane takes a few instructions
  Millis smallest_gap = INT64_MAX;
  for (const Pane& pane : panes_ | std::views::reverse) {
    if (pane.start < from) break;
#pragma GCC unroll 32
    for (size_t sum = 0; sum < kSums; ++sum) sums[sum] += pane.sums[sum];
    smallest_gap = std::min(smallest_gap, pane.smallest_gap);
  }

  const auto capped = [](int64_t count) { return std::min(count, kMaxDistinct); };
  const auto percent = [](int64_t part, int64_t whole) {
    return whole == 0 ? kNullInteger : 100 * part / whole;
  };
  const int64_t documents = sums[all] - sums[assets];
  Values values = kNoValues;
  values[Indicator::pages] = capped(sums[page_paths]);
  values[Indicator::requests] = sums[all];
  values[Indicator::critical_requests] = sums[critical];
  values[Indicator::agents] = capped(sums[agents]);
  values[Indicator::smallest_gap_ms] = smallest_gap == INT64_MAX ? kNullInteger : smallest_gap;
  values[Indicator::short_gaps] = sums[short_gaps];
  values[Indicator::routes] = capped(sums[routes]);
  values[Indicator::sessions] = capped(sums[sessions]);
  values[Indicator::pages_without_assets] = std::max<int64_t>(0, int64_t{sums[pages]} - sums[assets]);
  values[Indicator::not_found_share] = percent(sums[not_found], documents);
  values[Indicator::regularity] = sums[gap_pairs] < kMinPairs
                                      ? kNullInteger
                                      : 100 - percent(sums[unevenness], int64_t{1000} * sums[gap_pairs]);
  values[Indicator::paths] = capped(sums[paths]);
  values[Indicator::repeated_posts] = sums[all_posts];
  values[Indicator::new_path_share] = percent(capped(sums[paths]), capped(documents));
  values[Indicator::no_referer_share] = percent(sums[no_referer], documents);
  values[Indicator::critical_share] = percent(sums[critical], sums[all]);
  values[Indicator::impostor_requests] = sums[impostors];
  values[Indicator::assets] = sums[assets];
  values[Indicator::browser_share] = percent(sums[browsers], sums[all]);
  values[Indicator::lone_share] = percent(sums[actions], documents);
  return values;
}

size_t ClientHistory::memory() const {
  constexpr size_t kPerAllocation = 32;
  size_t memory = (panes_.capacity() * sizeof(Pane)) + (posted_paths_ * kPerAllocation) + matches_.memory();
  for (const auto& values : last_seen_) memory += (values.capacity() * sizeof(HashEntry)) + kPerAllocation;
  return memory;
}

}  // namespace logsmelt::detect
