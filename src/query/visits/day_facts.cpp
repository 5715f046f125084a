#include "query/visits/day_facts.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <ranges>

#include "core/bytes.h"
#include "core/parallel.h"

namespace logsmelt::query {
namespace {

struct ClientDay {
  uint64_t address;
  uint32_t interface;
  bool is_browser : 1;
  bool is_relayed : 1;
  bool is_private : 1;
  bool reads : 1;  // it rendered a page or followed a link
  // Nothing speaks against it, so it shows what this site's readers are like.
  bool is_plausible : 1;
};

// A slice that did more than read a page.
struct Attempt {
  uint64_t acts;
  uint64_t address;
  bool renders;
};

// An address can change between a page and its assets. The agent and the network do not.
uint64_t moment_of(const Activity& slice, Millis earlier = 0) {
  constexpr Millis kMoment = 20'000;
  return pair_hash((uint64_t{slice.agent} << 32) | slice.asn,
                   static_cast<uint64_t>(round_down(slice.first - (earlier * kMoment), kMoment)));
}

// What one bucket of clients adds to the day's facts.
struct Notes {
  void add(std::span<const Activity> slices, TimeSpan bounds, Millis gap) {
    bool has_assets = false;
    bool renders = false;
    bool renders_page = false;
    bool browses = false;
    bool reads_content = false;
    bool is_clean = true;
    for (const Activity& slice : slices) {
      has_assets |= slice.has_assets();
      renders |= slice.renders();
      renders_page |= slice.renders() && slice.pages > 0;
      browses |= (slice.viewed & slice.left_by_link) != 0;
      reads_content |= slice.pages > slice.form_pages;
      is_clean &= (slice.logins | slice.forms | slice.secrets | slice.consoles | slice.refused) == 0 &&
                  slice.agent_age < 40;
    }
    const Activity& first = slices.front();
    const ClientDay client{.address = first.address,
                           .interface = first.interface,
                           .is_browser = first.has(trait::kBrowser),
                           .is_relayed = first.has(trait::kRelayed),
                           .is_private = first.has(trait::kPrivate),
                           .reads = renders || browses,
                           .is_plausible = first.has(trait::kBrowser) && reads_content && is_clean};
    clients.push_back(client);
    if (client.is_plausible) vote(first, browses ? 5 : 1, has_assets);
    if (renders_page) renderers.push_back(first.client);
    for (const Activity& slice : slices) add_slice(slice, client.reads);
    if (first.first - bounds.from < gap || bounds.until - slices.back().last <= gap) {
      at_midnight.append_range(slices);
    }
  }

  void vote(const Activity& first, int64_t votes, bool has_assets) {
    const bool is_sure = votes > 1 || has_assets;
    sites[first.site].add({.everyone = votes,
                           .readers = has_assets || !first.has(trait::kHosted) ? votes : 0,
                           .with_assets = has_assets ? votes : 0,
                           .with_old_protocol = first.old_protocol * 2 > first.requests ? votes : 0,
                           .renderers = has_assets ? 1 : 0,
                           .sure = is_sure ? 1 : 0,
                           .sure_and_hosted = is_sure && first.has(trait::kHosted) ? 1 : 0});
  }

  void add_slice(const Activity& slice, bool client_reads) {
    if (slice.renders() && slice.pages == 0 && slice.asn != 0) {
      orphans.insert(orphans.end(), {moment_of(slice), moment_of(slice, 1)});
    }
    if (!slice.has(trait::kBot) && slice.pages <= slice.form_pages + 1 &&
        (slice.posts | slice.refused | slice.form_pages) != 0) {
      attempts.push_back({.acts = slice.acts, .address = slice.address, .renders = slice.renders()});
    }
    const int64_t probes = int64_t{slice.secrets} + slice.consoles;
    const int64_t posts = int64_t{slice.logins} + slice.forms - slice.accepted;
    if (probes > 0 || posts > 0) {
      addresses[slice.address].add(
          {.probes = probes, .posts = posts, .blind_posts = client_reads ? 0 : posts});
    }
  }

  std::vector<ClientDay> clients;
  HashMap<DayHistory::Votes> sites;
  HashMap<DayHistory::Abuse> addresses;
  std::vector<uint64_t> renderers;
  std::vector<uint64_t> orphans;
  std::vector<Attempt> attempts;
  std::vector<Activity> at_midnight;  // all the slices of those clients
  std::vector<Activity> heads;
  std::vector<Activity> tails;
};

template <typename Item>
std::vector<Item> take_all(std::span<Notes> notes, std::vector<Item> Notes::* list) {
  std::vector<Item> all;
  all.reserve(std::ranges::fold_left(
      notes, size_t{0}, [&](size_t sum, const Notes& some) { return sum + (some.*list).size(); }));
  for (Notes& some : notes) all.append_range(std::exchange(some.*list, {}));
  return all;
}

template <typename Value>
std::vector<DayHistory::Keyed<Value>> add_up(std::span<const Notes> notes, HashMap<Value> Notes::* map) {
  HashMap<Value> sums;
  for (const Notes& some : notes) {
    for (const auto& [key, value] : some.*map) sums[key].add(value);
  }
  std::vector<DayHistory::Keyed<Value>> list;
  for (const auto& [key, value] : sums) list.push_back({.key = key, .value = value});
  return list;
}

// An office shares an address among a few people. A proxy's address stands for anyone at all. A host that
// changes its address within an IPv6 network is neither. The clients are sorted by interface.
uint32_t traits_of_address(std::span<const ClientDay> clients, size_t clients_of_day) {
  const auto count = [&](auto holds) { return static_cast<size_t>(std::ranges::count_if(clients, holds)); };
  size_t interfaces = 1;
  for (size_t index = 1; index < clients.size(); ++index) {
    interfaces += clients[index].interface != clients[index - 1].interface ? 1 : 0;
  }
  const bool is_proxy = count([](const ClientDay& each) { return each.is_relayed; }) > 0 ||
                        (clients.size() >= 10 * interfaces &&
                         count([](const ClientDay& each) { return each.is_plausible; }) >= 3 &&
                         (clients.front().is_private || clients.size() * 5 >= clients_of_day * 4));
  return (is_proxy ? trait::kProxy : 0) |
         (count([](const ClientDay& each) { return each.reads; }) >= 3 ? trait::kShared : 0) |
         (count([](const ClientDay& each) { return each.is_browser; }) >= 5 ? trait::kChangesAgent : 0);
}

HashMap<uint32_t> traits_of_addresses(std::vector<ClientDay> clients) {
  boost::sort::pdqsort_branchless(clients.begin(), clients.end(), [](const ClientDay& a, const ClientDay& b) {
    return ((Uint128{a.address} << 32) | a.interface) < ((Uint128{b.address} << 32) | b.interface);
  });
  HashMap<uint32_t> traits;
  const auto same_address = [](const ClientDay& a, const ClientDay& b) { return a.address == b.address; };
  for (const auto some : std::views::chunk_by(clients, same_address)) {
    if (const uint32_t found = traits_of_address(some, clients.size())) traits[some.front().address] = found;
  }
  return traits;
}

// The same few requests from many addresses.
HashSet campaigns_among(std::vector<Attempt> attempts) {
  boost::sort::pdqsort_branchless(attempts.begin(), attempts.end(), [](const Attempt& a, const Attempt& b) {
    return ((Uint128{a.acts} << 64) | a.address) < ((Uint128{b.acts} << 64) | b.address);
  });
  HashSet campaigns;
  const auto same_acts = [](const Attempt& a, const Attempt& b) { return a.acts == b.acts; };
  for (const auto some : std::views::chunk_by(attempts, same_acts)) {
    size_t renderers = 0;
    size_t addresses = 0;
    for (const Attempt* last = nullptr; const Attempt& attempt : some) {
      if (attempt.renders) {
        ++renderers;
      } else if (last == nullptr || last->address != attempt.address) {
        ++addresses;
        last = &attempt;
      }
    }
    if (addresses >= 10 && renderers * 5 < some.size()) campaigns.insert(some.front().acts);
  }
  return campaigns;
}

}  // namespace

DayFacts::DayFacts(const SliceStore& store, TimeSpan bounds, Millis gap, size_t threads, DayHistory& history)
    : gap_(gap) {
  std::vector<Notes> notes(store.buckets());
  std::vector<SliceStore::Scratch> scratch(threads);
  run_tasks(notes.size(), threads, [&](size_t bucket, size_t worker) {
    store.read(bucket, scratch[worker],
               [&](SliceStore::Client client) { notes[bucket].add(client.slices, bounds, gap); });
  });
  const std::array<std::function<void()>, 4> sums{
      [&] { address_traits_ = traits_of_addresses(take_all(notes, &Notes::clients)); },
      [&] {
        const std::vector<uint64_t> orphans = take_all(notes, &Notes::orphans);
        orphans_.reserve(orphans.size());
        orphans_.insert(orphans.begin(), orphans.end());
      },
      [&] { campaigns_ = campaigns_among(take_all(notes, &Notes::attempts)); },
      [&] {
        history.sites = add_up(notes, &Notes::sites);
        history.addresses = add_up(notes, &Notes::addresses);
        history.renderers = take_all(notes, &Notes::renderers);
      }};
  run_tasks(sums.size(), threads, [&](size_t sum, size_t /*worker*/) { sums[sum](); });

  run_tasks(notes.size(), threads, [&](size_t bucket, size_t /*worker*/) {
    Notes& some = notes[bucket];
    std::vector<Activity> visits;
    const auto same_client = [](const Activity& a, const Activity& b) { return a.client == b.client; };
    for (const auto slices : std::views::chunk_by(some.at_midnight, same_client)) {
      join_slices(slices, visits);
      if (visits.front().first - bounds.from < gap) some.heads.push_back(visits.front());
      if (bounds.until - visits.back().last <= gap) some.tails.push_back(visits.back());
    }
    some.at_midnight = std::vector<Activity>();
  });
  history.heads = take_all(notes, &Notes::heads);
  history.tails = take_all(notes, &Notes::tails);
}

void DayFacts::join_slices(std::span<Activity> slices, std::vector<Activity>& visits) const {
  const uint32_t of_address = value_at(address_traits_, slices.front().address);
  visits.clear();
  for (Activity& slice : slices) {
    slice.traits |= of_address | (campaigns_.contains(slice.acts) ? trait::kInCampaign : 0);
    // No sign asks this of a visit that has its assets, and none matters for a named bot.
    if (!slice.has_assets() && !slice.has(trait::kBot) && orphans_.contains(moment_of(slice))) {
      slice.traits |= trait::kMoved;
    }
    if (visits.empty() || slice.first - visits.back().last >= gap_) {
      visits.push_back(slice);
    } else {
      visits.back().add(slice);
    }
  }
}

}  // namespace logsmelt::query
