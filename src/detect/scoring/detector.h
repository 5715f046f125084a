#pragma once

#include <span>
#include <unordered_map>

#include "core/seeded_hash.h"
#include "detect/scoring/scorer.h"

namespace logsmelt::detect {

// By Client::bits().
template <typename T>
using ClientMap = std::unordered_map<uint64_t, T, SeededHash>;

// Scores requests as they arrive. Time is tracked for each client, so a lagging source or a line with a
// future time does not affect other clients.
class Detector {
 public:
  // Above `memory`, it evicts the least active clients. The visitors are those of Scorer.
  Detector(const Scoring& scoring, Millis lateness, size_t memory, VerdictVisitor visit,
           VerdictVisitor spare = {});

  // Sorts and adds the batch, then scores the open steps of its clients. A window may therefore get several
  // verdicts, and the last one is complete. A request that is more than `lateness` older than its client's
  // latest request is ignored.
  void add(std::span<Request> batch);

  [[nodiscard]] size_t memory() const { return used_; }

 private:
  // Applies `change` to the client's entry, and accounts for its memory.
  template <typename T>
  T& update(ClientMap<T>& entries, Client client, auto change);
  void count_blocks(std::span<const Request> batch);
  void evict();

  Scorer scorer_;
  bool counts_blocks_;
  Millis lateness_;
  size_t memory_;
  size_t used_ = 0;
  Millis clock_ = 0;  // the time of the middle request of the last batch
  ClientMap<ClientHistory> histories_;
  ClientMap<BlockCount> blocks_;
};

}  // namespace logsmelt::detect
