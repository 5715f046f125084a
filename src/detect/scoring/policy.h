#pragma once

#include <memory>
#include <string>
#include <vector>

#include "detect/scoring/acts.h"
#include "detect/scoring/allowed_crawler.h"
#include "detect/scoring/flow.h"
#include "engine/steps/rule_list.h"

namespace logsmelt::detect {

// How requests are scored, once they have been read.
struct Scoring {
  // Requests closer together than this are one action: a page and the calls that it makes.
  static constexpr Millis kPause = 2000;

  std::vector<Flow> flows;
  Millis short_gap = 1000;

  // The length of a pane. Every window consists of whole panes.
  [[nodiscard]] Millis pane() const;
  // At every multiple of this time, a step of every flow ends.
  [[nodiscard]] Millis alignment() const;
  // The longest time between a request and a verdict that it affects, unless a long flow selects it.
  [[nodiscard]] Millis lookback() const;
  // The same for a request that a long flow selects.
  [[nodiscard]] Millis long_lookback() const;
  [[nodiscard]] FlowBits long_flows() const;
  [[nodiscard]] Millis longest_ban() const;
  [[nodiscard]] bool uses(Indicator indicator) const;

  bool operator==(const Scoring&) const = default;
};

// The requests that one flow selects: those with one of the acts that also meet one of the conditions. Either
// may be left out.
struct Selection {
  FlowBits bit;
  Acts acts;
  engine::steps::RuleList conditions;
};

// The [detect] section, compiled. It never changes, so threads may share it.
struct Policy {
  Scoring scoring{};
  // The fewest requests in a window that a flow without a selection can flag, and whether assets count.
  int64_t min_requests = INT64_MAX;
  bool counts_assets = true;
  engine::steps::RuleList critical;
  engine::steps::RuleList exempt;
  std::vector<std::string> route{};  // `route` and `session` are column names
  std::vector<std::string> session{};
  std::vector<Selection> selections{};
  std::vector<std::string> asset_extensions{};  // from [pages], each with its dot
  AddressSet denied{};
  FlowBits denied_bit = 0;  // 0 if the deny list is empty
  AddressSet allowed{};
  AddressSet proxies{};
  std::vector<AllowedCrawler> allowed_crawlers{};

  // Used only for live detection.
  Millis lateness = 30'000;
  std::string key_prefix = "CSANTI_ANTI_BLACK";

  Schema columns{};        // the columns that detection reads, `ts` and `client_ip` first
  Schema rough_columns{};  // those of them that find the clients worth scoring

  // Returns null if detection, or every flow, is disabled.
  static std::shared_ptr<const Policy> compile(const config::Setting* table, const config::Setting* pages,
                                               const Schema& requests, const AddressSet& proxies);

  // Whether the address is on the allow list, is a trusted proxy, or is in the ranges of an allowed crawler.
  [[nodiscard]] bool allows(Address address) const {
    return allows_any_of({.first = address, .last = address});
  }
  [[nodiscard]] bool allows_any_of(AddressRange range) const;
  // The deny list without what is allowed, as sorted networks.
  [[nodiscard]] std::vector<AddressRange> denied_networks() const;
};

}  // namespace logsmelt::detect
