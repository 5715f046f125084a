#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "query/visits/activity.h"

namespace logsmelt::query {

// What judging another day needs to know about a day. It depends on this day's rows alone.
struct DayHistory {
  // What the plausible readers of a site were like. One that follows links has more votes than one with a
  // single request, which may be anything.
  struct Votes {
    int64_t everyone = 0;
    int64_t readers = 0;
    int64_t with_assets = 0;
    int64_t with_old_protocol = 0;
    // These count clients.
    int64_t renderers = 0;
    int64_t sure = 0;
    int64_t sure_and_hosted = 0;

    void add(const Votes& other);
  };
  struct Abuse {
    int64_t probes = 0;
    int64_t posts = 0;  // logins and forms that were not accepted
    int64_t blind_posts = 0;

    void add(const Abuse& other);
  };
  template <typename Value>
  struct Keyed {
    uint64_t key;
    Value value;
  };

  // Returns nothing for bytes that were cut short or changed.
  static std::optional<DayHistory> decode(std::string_view bytes);
  [[nodiscard]] std::string encode() const;

  std::vector<Keyed<Votes>> sites;
  std::vector<Keyed<Abuse>> addresses;
  // These are sorted by client.
  std::vector<uint64_t> renderers;  // they loaded a page with its assets
  std::vector<Activity> heads;      // the visits that may have begun on the day before
  std::vector<Activity> tails;      // those that may go on after midnight
};

using DayHistories = std::map<Day, DayHistory>;

}  // namespace logsmelt::query
