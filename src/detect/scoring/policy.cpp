#include "detect/scoring/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/text.h"
#include "engine/parse/address_list.h"

namespace logsmelt::detect {
namespace {

std::vector<std::string> text_columns(std::span<const config::Setting> names, const Schema& requests) {
  std::vector<std::string> columns;
  for (const config::Setting& name : names) {
    if (requests.fields[name.with_location([&] { return requests.index_of(name.text()); })].type !=
        Type::text) {
      name.refuse(fmt::format("`{}` is not a text column", name.text()));
    }
    columns.push_back(name.text());
  }
  return columns;
}

engine::steps::RuleList conditions(std::span<const config::Setting> tables, const Schema& requests) {
  for (const config::Setting& table : tables) {
    if (config::Section(&table, engine::steps::RuleList::keys({})).find("field") == nullptr) {
      table.refuse("this condition has no `field`", R"(write { field = "path", starts_with = "/login" })");
    }
  }
  engine::steps::RuleList list(tables, requests, {});
  for (const std::string& name : list.reads()) {
    if (requests.fields[requests.index_of(name)].type > Type::text) {
      tables.front().refuse(fmt::format("detection cannot test `{}`, which is a list or a map", name));
    }
  }
  return list;
}

Acts acts_named(std::span<const config::Setting> names) {
  Acts acts = 0;
  for (const config::Setting& name : names) {
    acts |= bit_of(static_cast<Act>(name.choice({kActNames.begin(), kActNames.end()})));
  }
  return acts;
}

void add_flows(const config::Section& section, const Schema& requests, Policy& policy) {
  const config::Setting* shadow = section.find("shadow");
  const bool is_shadow = shadow != nullptr && shadow->boolean();
  FlowBits next_bit = 2;  // the first is the deny list's
  if (const config::Setting* flows = section.find("flows")) {
    for (const config::Setting& one : flows->members()) {
      auto flow = Flow::compile(one, next_bit, is_shadow);
      if (!flow) continue;
      if (flow->bit != 0) {
        policy.selections.push_back({.bit = flow->bit,
                                     .acts = acts_named(config::as_list(one.find("act"))),
                                     .conditions = conditions(config::as_list(one.find("match")), requests)});
        next_bit <<= 1U;
      }
      policy.scoring.flows.push_back(std::move(*flow));
    }
  }
  if (policy.denied.ranges().empty()) return;
  policy.denied_bit = 1;
  policy.scoring.flows.push_back(Flow::for_deny_list(policy.denied_bit));
}

// Halves `block` until each part is wholly denied, or can be left out.
void add_denied(const Policy& policy, const AddressSet& spared, AddressRange block,
                std::vector<AddressRange>& networks) {
  const auto covers = [&](const AddressSet& set) {
    const auto range = std::ranges::lower_bound(set.ranges(), block.first, {}, &AddressRange::last);
    return range != set.ranges().end() && range->first <= block.first && block.last <= range->last;
  };
  if (!policy.denied.overlaps(block) || covers(spared)) return;
  const Uint128 span = block.last.bits() - block.first.bits();
  // A network belongs to one family, and ipset cannot hold a /0.
  const AddressRange v4{.first = Address::from_v4(0), .last = Address::from_v4(UINT32_MAX)};
  const bool holds_all_v4 = block.first <= v4.first && v4.last <= block.last;
  if (!holds_all_v4 && covers(policy.denied) && !spared.overlaps(block)) {
    networks.push_back(block);
    return;
  }
  const Uint128 middle = block.first.bits() + (span / 2);
  add_denied(policy, spared, {.first = block.first, .last = Address(middle)}, networks);
  add_denied(policy, spared, {.first = Address(middle + 1), .last = block.last}, networks);
}

Schema columns_named(std::span<const std::string> names, const Schema& requests) {
  Schema columns{.table = requests.table, .fields = {}};
  for (const std::string& name : names) {
    if (columns.find(name)) continue;
    columns.fields.push_back(requests.fields[requests.index_of(name)]);
    // Little work is done on this column, so a dictionary would cost more than it saves.
    if (name == "client_ip") columns.fields.back().repeats = false;
  }
  return columns;
}

int64_t min_requests_of(const Policy& policy, bool counts_assets) {
  const bool can_detect_impostors = std::ranges::any_of(
      policy.allowed_crawlers, [](const AllowedCrawler& one) { return one.ranges.has_value(); });
  int64_t least = INT64_MAX;
  for (const Flow& flow : policy.scoring.flows) {
    if (flow.bit != 0) continue;
    least = std::min(least, flow.min_requests(can_detect_impostors, counts_assets).value_or(INT64_MAX));
  }
  return least;
}

void choose_columns(const Schema& requests, Policy& policy) {
  std::vector<std::string> names{"ts", "client_ip", "method", "status", "is_page", "path"};
  for (const Selection& selection : policy.selections) {
    if (selection.acts == 0) names.append_range(selection.conditions.reads());
  }
  policy.rough_columns = columns_named(names, requests);
  names.insert(names.end(), {"user_agent", "referer"});
  for (const auto& more : {policy.route, policy.session, policy.critical.reads(), policy.exempt.reads()}) {
    names.append_range(more);
  }
  for (const Selection& selection : policy.selections) names.append_range(selection.conditions.reads());
  policy.columns = columns_named(names, requests);
}

}  // namespace

Millis Scoring::pane() const {
  return std::ranges::fold_left(flows, Millis{0},
                                [](Millis so_far, const Flow& flow) { return std::gcd(so_far, flow.step); });
}

Millis Scoring::alignment() const {
  return std::ranges::fold_left(flows, Millis{1},
                                [](Millis so_far, const Flow& flow) { return std::lcm(so_far, flow.step); });
}

Millis Scoring::lookback() const {
  return std::ranges::max_element(flows, {}, &Flow::context)->context() + kPause;
}

Millis Scoring::long_lookback() const {
  return std::ranges::max_element(flows, {}, &Flow::window)->window + kPause;
}

FlowBits Scoring::long_flows() const {
  FlowBits bits = 0;
  for (const Flow& flow : flows) bits |= flow.is_long() ? flow.bit : 0;
  return bits;
}

Millis Scoring::longest_ban() const {
  return std::ranges::max_element(flows, {}, &Flow::ban)->ban;
}

bool Scoring::uses(Indicator indicator) const {
  return std::ranges::any_of(flows, [&](const Flow& flow) { return flow.uses(indicator); });
}

std::shared_ptr<const Policy> Policy::compile(const config::Setting* table, const config::Setting* pages,
                                              const Schema& requests, const AddressSet& proxies) {
  const config::Section section(
      table, {"enabled", "flows", "critical", "exempt", "route", "session", "short_gap", "allow", "welcome",
              "lateness", "key_prefix", "deny", "shadow"});
  const config::Setting* enabled = section.find("enabled");
  if ((section.find("flows") == nullptr && section.list("deny").empty()) ||
      (enabled != nullptr && !enabled->boolean())) {
    return nullptr;
  }

  Policy policy{.critical = conditions(section.list("critical"), requests),
                .exempt = conditions(section.list("exempt"), requests),
                .route = text_columns(section.list("route"), requests),
                .session = text_columns(section.list("session"), requests),
                .denied = engine::parse::read_address_list(section.list("deny")).addresses,
                .allowed = engine::parse::read_address_list(section.list("allow")).addresses,
                .proxies = proxies};
  if (const config::Setting* allowed_crawlers = section.find("welcome")) {
    for (const config::Setting& one : allowed_crawlers->members()) {
      if (auto crawler = AllowedCrawler::compile(one)) policy.allowed_crawlers.push_back(std::move(*crawler));
    }
  }
  add_flows(section, requests, policy);
  if (policy.scoring.flows.empty()) return nullptr;
  policy.min_requests = min_requests_of(policy, true);
  // Most of a person's requests are for assets, so far fewer clients reach the same number without them.
  policy.counts_assets = min_requests_of(policy, false) < policy.min_requests;

  if (const config::Setting* gap = section.find("short_gap")) {
    policy.scoring.short_gap = gap->duration(1, 3'600'000);
  }
  if (const config::Setting* lateness = section.find("lateness")) {
    policy.lateness = lateness->duration(0, 3'600'000);
  }
  if (const config::Setting* prefix = section.find("key_prefix")) policy.key_prefix = prefix->text();
  for (const config::Setting& extension :
       config::as_list(pages != nullptr ? pages->find("asset_extensions") : nullptr)) {
    policy.asset_extensions.push_back("." + lower_case(without_prefix(extension.text(), ".")));
  }
  choose_columns(requests, policy);
  return std::make_shared<const Policy>(std::move(policy));
}

std::vector<AddressRange> Policy::denied_networks() const {
  std::vector<AddressRange> spared = allowed.ranges();
  spared.append_range(proxies.ranges());
  for (const AllowedCrawler& crawler : allowed_crawlers) {
    if (crawler.ranges) spared.append_range(crawler.ranges->ranges());
  }
  std::vector<AddressRange> networks;
  add_denied(*this, AddressSet(std::move(spared)), {.first = Address(0), .last = Address(~Uint128{0})},
             networks);
  return networks;
}

bool Policy::allows_any_of(AddressRange range) const {
  return allowed.overlaps(range) || proxies.overlaps(range) ||
         std::ranges::any_of(allowed_crawlers, [&](const AllowedCrawler& crawler) {
           return crawler.ranges && crawler.ranges->overlaps(range);
         });
}

}  // namespace logsmelt::detect
