#include "query/visits/text_facts.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "core/text.h"
#include "engine/steps/networks/network.h"
#include "engine/steps/pages/paths.h"
#include "query/visits/activity.h"
#include "query/visits/hashes.h"

namespace logsmelt::query {
namespace {

namespace steps = engine::steps;

void add_roles(std::string_view path, PathFacts& facts) {
  static const RE2 secret(steps::kSecretPattern);
  static const RE2 console(steps::kConsolePattern);
  static const RE2 login(steps::kLoginPattern);
  static const RE2 form(steps::kFormPattern);
  static const RE2 back_office(steps::kBackOfficePattern);
  static const RE2 beacon(R"((piwik|matomo)\.php$|beacon|/(collect|rum|api/(event|send))$)");
  // Most paths have no role, and one pass shows that. Threads that share a pattern would contend for its
  // lock.
  thread_local const RE2 any(fmt::format("(?:{})|(?:{})|(?:{})|(?:{})|(?:{})", secret.pattern(),
                                         console.pattern(), login.pattern(), form.pattern(),
                                         beacon.pattern()));
  if (!RE2::PartialMatch(path, any)) return;
  facts.is_beacon = RE2::PartialMatch(path, beacon);
  facts.is_login = RE2::PartialMatch(path, login);
  facts.is_form = RE2::PartialMatch(path, form) && !RE2::PartialMatch(path, back_office);
  facts.is_console = RE2::PartialMatch(path, console);
  facts.is_secret = RE2::PartialMatch(path, secret);
}

// The number after the first `name` that has one, and the text after that number.
std::optional<double> version_after(std::string_view name, std::string_view& agent) {
  for (size_t at = agent.find(name); at != std::string_view::npos; at = agent.find(name, at + 1)) {
    const std::string_view rest = agent.substr(at + name.size());
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    if (digits.empty()) continue;
    const auto version = parse_digits(digits);
    if (!version || *version > INT32_MAX) break;
    agent = rest;
    return static_cast<double>(*version);
  }
  return std::nullopt;
}

// From the browsers' release schedules.
double year_replaced(std::string_view agent) {
  if (const auto chrome = version_after("Chrome/", agent)) {
    return *chrome >= 94 ? 2021.8 + ((*chrome - 94) / 11.7) : 2010.9 + ((*chrome - 7) / 8.05);
  }
  if (const auto firefox = version_after("Firefox/", agent)) {
    return *firefox >= 74 ? 2020.3 + ((*firefox - 74) / 12.6) : 2011.6 + ((*firefox - 5) / 8);
  }
  if (const auto explorer = version_after("MSIE ", agent)) return *explorer <= 7 ? 2010 : 2014;
  const double safari = version_after("Version/", agent).value_or(0);
  return safari >= 1 && safari <= 18 && agent.contains(" Safari/") ? 2007.7 + safari : 0;
}

}  // namespace

PathReader::PathReader(const VisitMethod& method) {
  if (!method.always_pages.empty()) always_pages_ = std::make_shared<RE2>(method.always_pages);
  if (!method.never_pages.empty()) never_pages_ = std::make_shared<RE2>(method.never_pages);
}

PathFacts PathReader::read(std::string_view path) const {
  static const RE2 asset(
      R"((?i)\.(css|m?js|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|eot)($|[;!@])|/load-s\w+\.php$)");
  if (path.empty()) return {};
  PathFacts facts{.hash = text_hash(path),
                  .is_call = steps::is_call(path),
                  .is_xmlrpc = path.ends_with("xmlrpc.php"),
                  .is_front = path == "/",
                  .is_robots = path == "/robots.txt"};
  if (path.contains('.') && RE2::PartialMatch(path, asset)) {
    facts.is_icon = path.contains("favicon") || path.contains("apple-touch-icon") || path.ends_with(".ico");
    facts.is_asset = !facts.is_icon;
  }
  add_roles(path, facts);
  const auto matches = [&](const auto& pattern) { return pattern && RE2::PartialMatch(path, *pattern); };
  facts.may_be_page = matches(always_pages_) || !(facts.is_call || matches(never_pages_));
  return facts;
}

RefererFacts RefererFacts::of(std::string_view referer) {
  if (!referer.starts_with("http://") && !referer.starts_with("https://")) return {};
  referer.remove_prefix(referer.find("://") + 3);
  const size_t slash = std::min(referer.find('/'), referer.size());
  const std::string_view host = referer.substr(0, std::min(referer.find(':'), slash));
  RefererFacts facts{.is_address =
                         !host.empty() && host.find_first_not_of("0123456789.") == std::string_view::npos};
  if (slash == referer.size()) return facts;
  const std::string_view target = referer.substr(slash, referer.find('#', slash) - slash);
  const size_t mark = target.find('?');
  facts.target = pair_hash(text_hash(target.substr(0, mark)),
                           mark == std::string_view::npos ? 0 : text_hash(target.substr(mark + 1)));
  return facts;
}

AgentFacts AgentFacts::of(std::string_view agent) {
  // Phones and apps keep an old engine for years, and so do the Chinese browsers.
  static const RE2 slow("Mobile|Android|MicroMessenger|QQBrowser|MetaSr|360[SE]E|UBrowser|Electron");
  return {.hash = text_hash(agent),
          .replaced_in = static_cast<float>(year_replaced(agent)),
          .ages_slowly = RE2::PartialMatch(agent, slow),
          .is_browser = agent.starts_with("Mozilla/") || agent.starts_with("Opera/")};
}

uint8_t AgentFacts::age_in(double year) const {
  if (replaced_in == 0) return 0;
  const auto years = static_cast<float>((year - replaced_in) / (ages_slowly ? 2.5 : 1));
  return static_cast<uint8_t>(std::clamp(double{years} * 10, 0.0, 250.0));
}

AddressFacts AddressFacts::of(std::string_view client_ip) {
  using Use = steps::Network::Use;
  AddressFacts facts{.hash = text_hash(client_ip), .address = address_hash(client_ip)};
  if (client_ip.empty()) facts.traits = trait::kRelayed;
  const auto address = Address::parse(client_ip);
  if (!address) return facts;
  const steps::Network network = steps::network_of(*address);
  facts.asn = static_cast<uint32_t>(parse_digits(network.number).value_or(0));
  if (network.use == Use::hosting) facts.traits = trait::kHosted;
  if (network.use == Use::proxy) facts.traits = facts.asn == 0 ? trait::kPrivate : trait::kRelayed;
  return facts;
}

HostFacts HostFacts::of(std::string_view host) {
  const bool is_address = !host.empty() && is_digit(host.front()) &&
                          host.find_first_not_of("0123456789.:") == std::string_view::npos;
  return {.site = static_cast<uint32_t>(pair_hash(text_hash(host), 0)),
          .traits = is_address ? trait::kByAddress : 0};
}

MethodFacts MethodFacts::of(std::string_view method) {
  return {.hash = text_hash(method), .is_post = method == "POST", .is_head = method == "HEAD"};
}

}  // namespace logsmelt::query
