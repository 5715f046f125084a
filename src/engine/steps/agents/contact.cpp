#include "engine/steps/agents/contact.h"

#include <algorithm>
#include <array>

#include "core/byte_search.h"

namespace logsmelt::engine::steps::agents {
namespace {

constexpr auto kAtSigns =
    std::to_array<std::string_view>({"@", " [at] ", " (at) ", " at ", "[at]", "(at)", "{at}"});
constexpr std::string_view kLongDomains = " com net org info biz edu gov app dev xyz tech site online cloud ";

bool is_host_char(char c) {
  return is_alphanumeric(c) || c == '-' || c == '.';
}
bool is_mailbox_char(char c) {
  return is_host_char(c) || c == '_' || c == '+' || c == '%' || c == ':';
}
bool is_url_char(char c) {
  return c != ' ' && c != ')' && c != ';';
}

std::size_t skip(std::string_view text, std::size_t at, auto accept) {
  while (at < text.size() && accept(text[at])) ++at;
  return at;
}

// Returns the text after the last dot of a host name, or "" if that is not a word, as in "1.2.3".
std::string_view top_level_domain(std::string_view host) {
  host = trim(host, ".");
  const std::size_t dot = host.rfind('.');
  if (dot == std::string_view::npos) return {};
  const std::string_view domain = host.substr(dot + 1);
  return domain.size() >= 2 && std::ranges::all_of(domain, is_letter) ? domain : std::string_view{};
}

// Returns the end of the contact whose marker ("://", "www." or "@") is at `at`, or 0.
std::size_t contact_end(std::string_view lower, std::size_t at) {
  const std::string_view rest = lower.substr(at);
  if (rest.starts_with("://") || (rest.starts_with("www.") && !is_alphanumeric(peek(lower, at - 1)))) {
    return skip(lower, at, is_url_char);
  }
  for (const std::string_view sign : kAtSigns) {
    if (!rest.starts_with(sign)) continue;
    // Apps write "channel@android_1.2", so the host must look like one.
    const Span host{.begin = at + sign.size(), .end = skip(lower, at + sign.size(), is_host_char)};
    if (!top_level_domain(host.of(lower)).empty()) return host.end;
  }
  return 0;
}

// A cheap test that avoids calling contact_end() at every byte.
bool may_be_marker(char c, char next) {
  if (next == 'a' || next == '[' || next == '(') {
    if (c == ' ' || c == '(' || c == '[' || c == '{') return true;
  }
  return c == '@' || c == ':' || (c == 'w' && next == 'w');
}

}  // namespace

Span find_contact(std::string_view lower, std::size_t from) {
  // Every marker contains one of these byte pairs, and few browser agents do.
  const auto is_in_marker = [](SixteenBytes c, SixteenBytes next) {
    return (c == '@') | ((c == ':') & (next == '/')) | ((c == 'w') & (next == '.'));
  };
  const auto ends_spelled_sign = [](SixteenBytes c, SixteenBytes next) {
    return (c == 't') & ((next == ' ') | (next == ']') | (next == ')') | (next == '}'));
  };
  const auto is_at = [](SixteenBytes c, SixteenBytes next) { return (c == 'a') & (next == 't'); };
  const std::string_view rest = lower.substr(from);
  if (!any_pair(rest, is_in_marker) && !(any_pair(rest, ends_spelled_sign) && any_pair(rest, is_at))) {
    return {};
  }
  for (std::size_t at = from; at + 1 < lower.size(); ++at) {
    if (!may_be_marker(lower[at], lower[at + 1])) continue;
    const std::size_t end = contact_end(lower, at);
    if (end == 0) continue;
    while (at > from && is_mailbox_char(lower[at - 1])) --at;
    return {.begin = at, .end = end};
  }
  return {};
}

Span find_host(std::string_view lower) {
  if (!any_pair(lower, [](SixteenBytes c, SixteenBytes next) { return (c == '.') & (next >= 'a'); })) {
    return {};
  }
  for (std::size_t at = 0; at < lower.size(); ++at) {
    if (!is_letter(lower[at])) continue;
    const Span host{.begin = at, .end = skip(lower, at, [](char c) { return is_host_char(c); })};
    at = host.end;
    if (host.size() < 4) continue;
    const std::string_view domain = top_level_domain(host.of(lower));
    if (domain.empty()) continue;
    const bool package_name = host.of(lower).starts_with("com.") || host.of(lower).starts_with("org.");
    // Any two letters may be a country code, so versions such as "1.1.el" must be ruled out.
    const bool country = domain.size() == 2 && host.size() > 5 && is_letter(lower[host.end - 4]);
    if (!package_name && (country || is_among(domain, kLongDomains))) return host;
  }
  return {};
}

}  // namespace logsmelt::engine::steps::agents
