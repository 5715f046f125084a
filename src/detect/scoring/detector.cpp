#include "detect/scoring/detector.h"

#include <algorithm>
#include <ranges>

namespace logsmelt::detect {
namespace {

template <typename T>
size_t cost_of(const T& entry) {
  constexpr size_t kPerNode = 80;
  return kPerNode + sizeof entry + entry.memory();
}

// Drops the entries with the lowest weight. Returns the memory of the rest, which is at most `room`.
template <typename T>
size_t keep_busiest(ClientMap<T>& entries, size_t room, auto weight) {
  std::vector<std::pair<int64_t, uint64_t>> ranking;
  ranking.reserve(entries.size());
  for (const auto& [client, entry] : entries) ranking.emplace_back(weight(entry), client);
  std::ranges::sort(ranking, std::greater());
  size_t used = 0;
  for (const uint64_t client : ranking | std::views::values) {
    const auto entry = entries.find(client);
    if (used + cost_of(entry->second) > room) {
      entries.erase(entry);
    } else {
      used += cost_of(entry->second);
    }
  }
  return used;
}

}  // namespace

Detector::Detector(const Scoring& scoring, Millis lateness, size_t memory, VerdictVisitor visit,
                   VerdictVisitor spare)
    : scorer_(scoring, std::move(visit), std::move(spare)),
      counts_blocks_(scoring.uses(Indicator::block_requests)),
      lateness_(lateness),
      memory_(memory) {}

template <typename T>
T& Detector::update(ClientMap<T>& entries, Client client, auto change) {
  const auto [entry, is_new] = entries.try_emplace(client.bits());
  if (!is_new) used_ -= cost_of(entry->second);
  change(entry->second);
  used_ += cost_of(entry->second);
  return entry->second;
}

void Detector::add(std::span<Request> batch) {
  if (batch.empty()) return;
  clock_ = batch[batch.size() / 2].time;
  std::ranges::sort(batch, {},
                    [](const Request& request) { return std::pair(request.client, request.time); });
  if (counts_blocks_) count_blocks(batch);
  const BlockCount uncounted;
  const auto same_client = [](const Request& a, const Request& b) { return a.client == b.client; };
  for (const auto& requests : batch | std::views::chunk_by(same_client)) {
    const Client client = requests.front().client;
    const BlockCount& block = counts_blocks_ ? blocks_.at(client.block().bits()) : uncounted;
    update(histories_, client, [&](ClientHistory& history) {
      if (requests.back().time + lateness_ < history.latest()) return;
      for (const Request& request : requests) {
        if (request.time + lateness_ >= history.latest()) scorer_.add(request, history, block);
      }
      scorer_.score_open_steps(client, history, block);
    });
  }
  if (used_ > memory_) evict();
}

void Detector::count_blocks(std::span<const Request> batch) {
  const ClientHistory::Timing& timing = scorer_.timing();
  const auto same_block = [](const Request& a, const Request& b) {
    return a.client.block() == b.client.block();
  };
  for (const auto& requests : batch | std::views::chunk_by(same_block)) {
    update(blocks_, requests.front().client.block(), [&](BlockCount& block) {
      block.evict_before(std::ranges::min_element(requests, {}, &Request::time)->time -
                         (2 * timing.lookback));
      for (const Request& request : requests) block.add(round_down(request.time, timing.pane));
    });
  }
}

void Detector::evict() {
  const Millis stale = clock_ - scorer_.timing().lookback;
  used_ = keep_busiest(blocks_, memory_ / 8,
                       [&](const BlockCount& block) { return block.between(stale, INT64_MAX); });
  used_ += keep_busiest(histories_, (memory_ * 3 / 4) - used_, [&](const ClientHistory& history) {
    return history.latest() < stale ? 0 : history.requests();
  });
}

}  // namespace logsmelt::detect
