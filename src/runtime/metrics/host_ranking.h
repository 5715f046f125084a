#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/time.h"

namespace logsmelt::runtime {

// Chooses the hosts that get a label of their own. Any client can invent hosts, so the first to come do not
// keep their places: a host with clearly more traffic replaces the one with the least.
class HostRanking {
 public:
  void resize(size_t places);
  // Makes earlier traffic count for less. Call it before each commit's calls of add().
  void advance(Millis time);
  // Notes one commit's requests for a host. Returns the host whose place it has taken, if any.
  std::optional<std::string> add(const std::string& host, uint64_t requests);
  void remove(const std::string& host) { chosen_.erase(host); }
  [[nodiscard]] bool is_chosen(const std::string& host) const { return chosen_.contains(host); }

 private:
  using Scores = std::map<std::string, double>;

  Scores::iterator weakest();
  void trim_candidates();

  size_t places_ = 0;
  Millis decayed_at_ = 0;
  Scores chosen_;
  Scores candidates_;
};

}  // namespace logsmelt::runtime
