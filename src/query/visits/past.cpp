#include "query/visits/past.h"

#include <algorithm>

namespace logsmelt::query {
namespace {

bool shows_assets(const DayHistory::Votes& site) {
  return site.renderers >= 3 && site.with_assets * 10 >= site.readers * 3;
}

}  // namespace

Past::Past(const VisitMethod& method, const DayHistories& histories, Day day) : method_(method) {
  for (auto each = histories.lower_bound(day - kHistoryDays); each != histories.upper_bound(day); ++each) {
    const DayHistory& history = *days_.emplace_back(&each->second);
    for (const auto& [site, votes] : history.sites) {
      sites_[site].add(votes);
      all_sites_.add(votes);
    }
    for (const auto& [address, abuse] : history.addresses) addresses_[address].add(abuse);
  }
}

HashSet Past::renderers(uint64_t lowest, uint64_t highest) const {
  HashSet clients;
  for (const DayHistory* day : days_) {
    clients.insert(std::ranges::lower_bound(day->renderers, lowest),
                   std::ranges::upper_bound(day->renderers, highest));
  }
  return clients;
}

Evidence Past::evidence_about(const Activity& visit) const {
  const DayHistory::Votes& all = all_sites_;
  const DayHistory::Abuse abuse = value_at(addresses_, visit.address);
  const auto own = sites_.find(visit.site);
  // A host with little traffic says too little about itself.
  const DayHistory::Votes& site = own != sites_.end() && own->second.everyone >= 20 ? own->second : all;
  const bool has_hosted_proxy = all.sure >= 10 && all.sure_and_hosted * 5 >= all.sure * 4;
  return {.visit = visit,
          .is_proxied = method_.is_proxied.value_or(visit.has(trait::kProxy) ||
                                                    (visit.has(trait::kHosted) && has_hosted_proxy)),
          .address_probes = abuse.probes,
          .address_posts = abuse.posts,
          .address_blind_posts = abuse.blind_posts,
          .site_has_assets = method_.site_has_assets.value_or(shows_assets(site)),
          .site_has_pages = all.everyone > 0,
          .site_has_old_protocol = all.everyone > 0 && all.with_old_protocol * 5 >= all.everyone * 4};
}

}  // namespace logsmelt::query
