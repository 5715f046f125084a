#include "query/visits/signs.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <vector>

#include "query/sql_text.h"

namespace logsmelt::query {
namespace {

// A visit's score is the sum of the weights of the signs that it shows.
constexpr int kLowestPerson = 2;
constexpr int kHighestBot = -3;

bool submits_unread(const Evidence& e, int links) {
  const Activity& v = e.visit;
  const bool is_hasty = v.first_submit != kNever && v.first_submit - v.first < 3000;
  if (!v.has(trait::kBrowser) || (v.logins + v.forms == 0 && !is_hasty)) return false;
  const bool goes_on_inside = v.logins > 0 && v.accepted > 0 && v.pages > v.form_pages + 1;
  if (v.renders() || e.is_regular || goes_on_inside) return false;
  return is_hasty || e.site_has_assets || (v.accepted == 0 && links < 2) || v.pages == v.form_pages;
}

// Calls `sign(words, weight, is_shown)` for each sign.
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table
[[gnu::always_inline]] inline void list_signs(const Evidence& e, auto sign) {
  const Activity& v = e.visit;
  const bool is_browser = v.has(trait::kBrowser);
  const bool is_shared = v.has(trait::kShared);
  const bool has_assets = v.has_assets();
  const bool knows_assets = has_assets || e.is_regular;
  const int64_t submits = int64_t{v.logins} + v.forms;
  const int64_t probes = int64_t{v.secrets} + v.consoles;
  const int paths = std::popcount(v.viewed);
  const int links = std::popcount(v.viewed & v.left_by_link);
  const auto begins = [&](Entry entry) { return (v.entry & 7) == std::to_underlying(entry); };

  // Every visit starts with this, so that one weak sign, of weight -2 or -1, leaves it a person's.
  sign("it looks like an ordinary visit", 4, true);
  sign("its user agent names a bot", -100, v.has(trait::kBot));
  sign("crawler detection flagged its address", -100, e.is_flagged && !e.is_proxied);
  // Reports read only one day beyond their range, so a longer visit must have one kind however much is seen.
  sign("it never paused for a whole day", -100, v.last - v.first >= 23 * 3'600'000);
  sign("it probed for secrets", -16, v.secrets > 0);
  sign("it probed for scripts or consoles", -8, v.consoles > 0 && (v.consoles >= 3 || !has_assets));
  sign("it tried many passwords", -16, v.logins >= v.accepted + 10 || v.logins >= 30);
  sign("it sent a login or a form without reading the site", -7, submits_unread(e, links));
  sign("its address keeps sending logins or forms", -8,
       submits > int64_t{v.accepted} && e.address_posts >= 10 && !e.is_proxied && !is_shared);
  sign("its address probed or guessed in other visits", -4,
       (e.address_probes > probes || e.address_blind_posts > submits) &&
           !(has_assets || e.is_proxied || is_shared));
  sign("many addresses did exactly the same", -5, v.has(trait::kInCampaign) && !has_assets);
  sign("it loaded no assets, though pages here have them", -5,
       e.site_has_assets && is_browser && v.pages > 0 &&
           !(v.renders() || e.is_regular || v.has(trait::kMoved)));
  // Spam for the site that its referer names.
  sign("it asked for one page again and again within seconds", -6,
       is_browser && v.pages >= 3 && paths == 1 && v.last - v.first < Millis{1000} * v.pages &&
           !(v.renders() || v.has(trait::kIcon)));
  sign("it read many pages with no assets and no links", -4,
       is_browser && paths >= 8 && links == 0 && !(v.renders() || e.is_regular));
  sign("nothing was served to it", -3, v.served == 0);
  sign("it viewed no page", -3,
       e.site_has_pages && is_browser && v.served > 0 && v.pages == 0 &&
           !(knows_assets || v.has(trait::kCall)));
  sign("most of its requests were refused", -2, v.refused * 2 >= v.requests);
  sign("it came by the server's address, not its name", -2,
       (v.has(trait::kByAddress) && !v.has(trait::kPrivate)) || begins(Entry::from_address));
  sign("it uses HTTP/1.0 under a browser's name", -2,
       is_browser && v.old_protocol > 0 && !e.site_has_old_protocol);
  sign("it comes from a hosting network", -2, v.has(trait::kHosted) && !e.is_proxied);
  sign("its browser is years out of date", -2, v.agent_age >= 30);
  sign("its browser is out of date", -1, v.agent_age >= 15 && v.agent_age < 30);
  sign("its address keeps changing its user agent", -2,
       v.has(trait::kChangesAgent) && !(e.is_proxied || is_shared || v.has(trait::kPrivate)));
  sign("it read robots.txt", -2, v.has(trait::kReadsRobots));
  sign("it saw only login or form pages", -2, v.pages > 0 && v.pages == v.form_pages && !knows_assets);
  sign("its first referer is the page itself", -1, begins(Entry::from_itself) && !knows_assets);
  sign("it asked only for the front page, with no referer", -1,
       begins(Entry::bare_front) && paths <= 1 && !knows_assets);
  sign("it loaded a page's assets", 4, has_assets && v.served > 0);
  sign("it ran a page's tracker", 3, v.has(trait::kBeacon));
  sign("it loaded assets in another visit", 3, e.is_regular && !has_assets);
  sign("its assets were loaded from another address", 1, v.has(trait::kMoved) && v.pages > 0 && !has_assets);
  sign("it followed links", 2, links > 0);
  sign("it made a page's API calls", 2, v.has(trait::kCall));
  sign("it asked for the site's icon", 1, v.has(trait::kIcon) && v.pages > 0);
  sign("it had the page in its cache", 1, v.has(trait::kCachedPage));
  sign("it came by a link", 1, begins(Entry::from_link));
}

}  // namespace

std::span<const Sign> all_signs() {
  static const std::vector<Sign> signs = [] {
    std::vector<Sign> listed;
    list_signs({.visit = {.first = 0, .last = 0}},
               [&](std::string_view words, int weight, bool /*is_shown*/) {
                 listed.push_back({.words = words, .weight = weight});
               });
    return listed;
  }();
  return signs;
}

Judgement judge_visit(const Evidence& evidence) {
  int score = 0;
  int index = 0;
  uint64_t against = 0;
  uint64_t in_favour = 0;
  list_signs(evidence, [&] [[gnu::always_inline]] (std::string_view /*words*/, int weight, bool is_shown) {
    score += is_shown ? weight : 0;
    (weight > 0 ? in_favour : against) |= uint64_t{is_shown && index > 0} << index;
    ++index;
  });
  const Kind kind_if_doubted = score <= kHighestBot ? Kind::bot : Kind::unconfirmed;
  const Kind kind = score >= kLowestPerson ? Kind::person : kind_if_doubted;
  const uint64_t agreeing = kind == Kind::person ? in_favour : against;
  return {.kind = kind,
          .reason = static_cast<uint8_t>(agreeing == 0 ? 0 : std::countr_zero(agreeing)),
          .shown = against | in_favour};
}

std::string reason_sql() {
  const std::span<const Sign> signs = all_signs();
  std::array<std::string, 2> lists;  // against a person, and for one
  for (size_t index = 1; index < signs.size(); ++index) {
    lists[signs[index].weight > 0 ? 1 : 0] += fmt::format(
        ", CASE WHEN shown & {} <> 0 THEN {} END", uint64_t{1} << index, sql_string(signs[index].words));
  }
  for (std::string& list : lists) list = fmt::format("nullif(concat_ws('; '{}), '')", list);
  return fmt::format(
      "CASE WHEN kind = 'person' THEN concat(coalesce({1}, {2}), '; but ' || {0}) "
      "WHEN is_bot THEN {3} ELSE concat({0}, '; but ' || {1}) END",
      lists[0], lists[1], sql_string(signs.front().words), sql_string(signs[kNamedBotSign].words));
}

}  // namespace logsmelt::query
