#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "query/visits/activity.h"
#include "query/visits/mark.h"

namespace logsmelt::query {

// A visit, and what the lake knows about its client and its site from its first day and the days before.
struct Evidence {
  const Activity& visit;
  bool is_proxied = false;
  bool is_flagged = false;
  bool is_regular = false;  // it has loaded a page's assets, so they may be in its cache
  // Of its address, in this visit and in others.
  int64_t address_probes = 0;
  int64_t address_posts = 0;
  int64_t address_blind_posts = 0;  // on days when the client did not read the site
  bool site_has_assets = false;
  bool site_has_pages = false;
  bool site_has_old_protocol = false;
};

struct Sign {
  std::string_view words;
  int weight;
};

// In the order of a reason, the most telling first.
std::span<const Sign> all_signs();
constexpr int kNamedBotSign = 1;

struct Judgement {
  Kind kind;
  uint8_t reason;  // the index of the most telling sign that agrees with the kind
  uint64_t shown;  // a bit for each sign but the first, which every visit shows
};

Judgement judge_visit(const Evidence& evidence);

// An expression on `shown`, `kind` and `is_bot`: the words of every sign, those that agree with the kind
// first.
std::string reason_sql();

}  // namespace logsmelt::query
