#include "detect/scoring/flow.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "config/section.h"
#include "core/text.h"

namespace logsmelt::detect {
namespace {

using Scale = IndicatorKind::Scale;

bool is_enabled(const config::Section& section) {
  const config::Setting* enabled = section.find("enabled");
  return enabled == nullptr || enabled->boolean();
}

// Names are used in Redis keys and values, so they must not contain the separators used there.
std::string checked_name(const config::Setting& setting, const std::string& name) {
  const auto is_plain = [](char c) { return is_alphanumeric(c) || c == '_' || c == '-'; };
  if (name.empty() || !std::ranges::all_of(name, is_plain)) {
    setting.refuse(fmt::format("`{}` is not a valid name", name), "use letters, digits, - and _");
  }
  return name;
}

double number_up_to(const config::Setting& setting, double limit) {
  const double number = setting.number();
  if (number >= 0 && number <= limit) return number;
  setting.refuse(fmt::format("`{}` must be from 0 to {}", setting.key, limit));
}

Rule compile_rule(const config::Setting& table) {
  const auto* kind = std::ranges::find(kIndicators, table.key, &IndicatorKind::name);
  const config::Section section(&table, {"above", "below", "score", "enabled", "name"});
  Rule rule{.name = table.key,
            .indicator = static_cast<Indicator>(kind - kIndicators.begin()),
            .is_enabled = is_enabled(section)};
  int64_t limit = INT32_MAX;
  if (kind->scale == Scale::distinct) limit = kMaxDistinct;
  if (kind->scale == Scale::percent) limit = 100;
  if (rule.indicator == Indicator::matched_paths) limit = kMaxMatchedPaths;
  if (rule.indicator == Indicator::hosting) limit = 1;
  if (const config::Setting* above = section.find("above")) rule.above = above->integer(0, limit - 1);
  if (const config::Setting* below = section.find("below")) {
    rule.below = below->integer(1, limit);
    if (rule.above && *rule.above + 2 > *rule.below) {
      const config::Setting& above = section.require("above");
      above.refuse(fmt::format("no value is above {} and below {}", *rule.above, *rule.below),
                   fmt::format("`below` is set at {}", below->place.name));
    }
  }
  if (!rule.above && !rule.below) table.refuse("this rule has no threshold", "give it `above` or `below`");
  if (const config::Setting* score = section.find("score")) rule.score = number_up_to(*score, 10);
  if (const config::Setting* name = section.find("name")) rule.name = checked_name(*name, name->text());
  return rule;
}

// The classic formula, S / 10N x (min(60, 10 max E) + 40 sum E / S), with S multiplied in.
double score_of(const std::vector<Rule>& rules, auto hits) {
  double all = 0;
  double on = 0;
  double highest = 0;
  for (const Rule& rule : rules) {
    if (!hits(rule)) continue;
    all += rule.score;
    if (!rule.is_enabled) continue;
    on += rule.score;
    highest = std::max(highest, rule.score);
  }
  return ((all * std::min(60.0, 10 * highest)) + (40 * on)) / (10 * static_cast<double>(rules.size()));
}

}  // namespace

std::optional<Flow> Flow::compile(const config::Setting& table, FlowBits bit, bool is_shadow) {
  constexpr Millis kHour = 3'600'000;
  const config::Section section(
      &table, {"enabled", "window", "step", "ban", "threshold", "rules", "kind", "shadow", "act", "match"});
  if (!is_enabled(section)) return std::nullopt;
  Flow flow{.name = checked_name(table, table.key),
            .threshold = number_up_to(section.require("threshold"), 100)};
  if (!section.list("act").empty() || !section.list("match").empty()) {
    if (bit == 0) {
      table.refuse("too many flows have `act` or `match`",
                   "at most 31 can; one `match` can list many conditions");
    }
    flow.bit = bit;
    flow.kind = Abuse::unwanted;
  }
  if (const config::Setting* kind = section.find("kind")) {
    std::vector<std::string> kinds;
    for (const AbuseKind& each : std::span(kAbuses).first(std::to_underlying(Abuse::denied))) {
      kinds.emplace_back(each.name);
    }
    flow.kind = static_cast<Abuse>(kind->choice(kinds));
  }
  const config::Setting* shadow = section.find("shadow");
  flow.is_shadow = shadow != nullptr ? shadow->boolean() : is_shadow;
  if (const config::Setting* window = section.find("window")) {
    flow.window = window->duration(10'000, kMillisPerDay);
  }
  if (const config::Setting* step = section.find("step")) flow.step = step->duration(10'000, kHour);
  if (const config::Setting* ban = section.find("ban")) flow.ban = ban->duration(1000, kLongestBan);
  if (flow.step % 10'000 != 0 || kHour % flow.step != 0 || flow.window % flow.step != 0) {
    table.refuse("a flow's `step` must be a multiple of 10s that divides both its `window` and an hour",
                 R"(as in window = "5m" and step = "30s", which are the defaults)");
  }

  std::vector<std::string> names;
  names.reserve(kIndicators.size());
  for (const IndicatorKind& kind : kIndicators) names.emplace_back(kind.name);
  const config::Setting& rules = section.require("rules");
  const config::Section known(&rules, names);
  for (const config::Setting& rule : rules.members()) {
    flow.rules.push_back(compile_rule(rule));
    if (flow.bit == 0 && flow.rules.back().indicator >= Indicator::matches) {
      rule.refuse(fmt::format("`{}` needs a flow with `match` or `act`", rule.key),
                  R"(add match = { field = "path", starts_with = "/private/" } to the flow)");
    }
  }
  if (flow.rules.empty()) rules.refuse("this flow has no rules", "add rules.requests = { above = 600 }");
  if (!flow.min_requests(true)) {
    section.require("threshold")
        .refuse(fmt::format("no client can exceed this threshold: with every rule hit, the score is {:.4g}",
                            score_of(flow.rules, [](const Rule&) { return true; })),
                "lower it, or switch the flow off with enabled = false");
  }
  return flow;
}

Flow Flow::for_deny_list(FlowBits bit) {
  return {.name = "denied",
          .step = 300'000,
          .rules = {{.name = "matches", .indicator = Indicator::matches, .above = 0}},
          .kind = Abuse::denied,
          .bit = bit};
}

double Flow::score(const Values& values) const {
  return score_of(rules, [&](const Rule& rule) { return rule.hits(values); });
}

bool Flow::may_pass(const Values& values) const {
  const auto may_hit = [&](const Rule& rule) {
    if (rule.indicator == Indicator::repeated_posts) return values[rule.indicator] > rule.above.value_or(-1);
    return rule.indicator >= Indicator::hosting || rule.hits(values);
  };
  return score_of(rules, may_hit) > threshold;
}

bool Flow::uses(Indicator indicator) const {
  return std::ranges::contains(rules, indicator, &Rule::indicator);
}

// An extra hit never lowers the score, so it is enough to assume every hit that is possible with a given
// count.
std::optional<int64_t> Flow::min_requests(bool can_detect_impostors, bool counts_assets) const {
  constexpr std::array kWithoutAssets{Indicator::pages_without_assets, Indicator::paths,
                                      Indicator::repeated_posts, Indicator::pages};
  const auto needs = [&](const Rule& rule) -> int64_t {
    if (!counts_assets && (!rule.above || !std::ranges::contains(kWithoutAssets, rule.indicator))) return 0;
    return kind_of(rule.indicator).scale <= Scale::distinct ? rule.above.value_or(0) + 1 : 1;
  };
  std::set<int64_t> counts;
  for (const Rule& rule : rules) counts.insert(needs(rule));
  for (const int64_t count : counts) {
    const auto may_hit = [&](const Rule& rule) {
      const bool needs_impostors = rule.indicator == Indicator::impostor_requests && rule.above;
      return needs(rule) <= count && (can_detect_impostors || !needs_impostors);
    };
    if (score_of(rules, may_hit) > threshold) return count;
  }
  return std::nullopt;
}

}  // namespace logsmelt::detect
