#include "engine/steps/agents/shape.h"

#include <algorithm>

#include "core/byte_search.h"

namespace logsmelt::engine::steps::agents {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

// The first word of each field that desktop Chrome puts in its platform comment.
constexpr std::string_view kPlatformWords =
    " windows win64 wow64 win32 x64 x86 x86_64 arm arm64 aarch64 macintosh intel ppc mac macos x11 wayland "
    "linux "
    "gnu cros u ubuntu fedora debian freebsd openbsd netbsd sunos unknown rv fuchsia xbox ";

// The products that Chrome itself lists, and the Linux distributions that add their own name.
constexpr std::string_view kChromeProducts =
    " chrome chromium safari version mobile ubuntu debian fedora raspbian mint suse snap ";

// Chrome-based browsers that do not have "browser" in their name. They may add any words.
constexpr std::string_view kChromeForks =
    " edg edge opr opera vivaldi brave whale iron maxthon epiphany midori falkon qupzilla qtwebengine puffin "
    "tesla ddg duckduckgo ecosia avast avg metasr qihu theworld quark quarkpc ";

Span span_of(std::string_view part, std::string_view whole) {
  const auto begin = static_cast<std::size_t>(part.data() - whole.data());
  return {.begin = begin, .end = begin + part.size()};
}

// Returns the text in the first pair of parentheses.
std::string_view platform_comment(std::string_view agent) {
  take_until(agent, '(');
  return take_until(agent, ')');
}

std::string_view first_word(std::string_view text) {
  return before_any(text, " /:,");
}

// Bots typically write "(compatible; Name/1.0)". Only a few old browsers do the same.
Span find_compatible_claim(std::string_view lower, const Traits& traits) {
  constexpr std::string_view kWord = "compatible";
  for (std::size_t at = find_word(lower, kWord); at != kNotFound; at = lower.find(kWord, at + 1)) {
    const std::size_t name = std::min(lower.find_first_not_of(";, ", at + kWord.size()), lower.size());
    if (lower.substr(name).starts_with("msie") || traits.has(Trait::kBrowser)) continue;
    return {.begin = at, .end = std::min(name + 1, lower.size())};
  }
  return {};
}

// WebKit's "(KHTML, like Gecko)" is fixed text.
Span find_addition_to_engine(std::string_view lower) {
  constexpr std::string_view kComment = "(khtml, like gecko";
  const std::size_t at = find_word(lower, kComment);
  if (at == kNotFound) return {};
  std::string_view rest = lower.substr(at + kComment.size());
  if (!rest.starts_with(';') && !rest.starts_with(',')) return {};
  const std::string_view addition = trim(take_until(rest, ')'), ";, ");
  return addition.starts_with("safari") ? Span{} : span_of(addition, lower);
}

Span find_addition_to_platform(std::string_view lower) {
  for (std::string_view rest = platform_comment(lower); !rest.empty();) {
    const std::string_view field = trim(take_until(rest, ';'));
    if (field.size() > 2 && !is_locale(field) && !is_among(first_word(field), kPlatformWords)) {
      return span_of(field, lower);
    }
  }
  return {};
}

// Chrome-based desktop browsers add "Name/1.0", and so do many bots. A bot is likely enough in two cases: the
// system is Linux, as on most servers, or the only addition is a name without a version.
Span find_addition_to_products(std::string_view lower, const Traits& traits) {
  constexpr std::string_view kEngineEnd = "like gecko)";
  const std::size_t at = find_word(lower, kEngineEnd);
  if (at == kNotFound || has_word(lower, "browser")) return {};
  Span addition;
  for (std::string_view rest = lower.substr(at + kEngineEnd.size()); !rest.empty();) {
    const std::string_view product = trim(take_until(rest, ' '), "();,");
    if (product.size() < 3 || !is_letter(product[0])) continue;
    if (is_among(first_word(product), kChromeProducts)) continue;
    if (is_among(first_word(product), kChromeForks)) return {};
    if (traits.has(Trait::kDesktop) && (product.contains('/') || !addition.empty())) return {};
    if (addition.empty()) addition = span_of(product, lower);
  }
  return addition;
}

// Desktop Chrome has sent much the same text since 2013.
Span find_addition_to_chrome(std::string_view lower, const Traits& traits) {
  if (!has_word(lower, "applewebkit/537.36") || !has_word(lower, "chrome/")) return {};
  const Span addition = find_addition_to_platform(lower);
  return addition.empty() ? find_addition_to_products(lower, traits) : addition;
}

// Browsers built on Firefox append "Name/1.0", so only a bare word counts.
Span find_addition_to_firefox(std::string_view lower) {
  constexpr std::string_view kEnding = "20100101 firefox/";
  const std::size_t at = find_word(lower, kEnding);
  if (at == kNotFound) return {};
  std::string_view rest = lower.substr(at + kEnding.size());
  take_until(rest, ' ');
  return !rest.empty() && std::ranges::all_of(rest, is_letter) ? span_of(rest, lower) : Span{};
}

}  // namespace

Span find_device_model(std::string_view agent) {
  std::string_view rest = platform_comment(agent);
  const std::size_t system = find_word(rest, "Android");
  if (system == kNotFound) return {};
  rest.remove_prefix(system);
  take_until(rest, ';');
  while (!rest.empty()) {
    const std::string_view field = trim(take_until(rest, ';'));
    if (field.empty() || is_locale(field) || field == "HarmonyOS") continue;
    // A slash belongs to "Build/ABC" in a model, and otherwise to a product or a URL.
    const bool model = has_word(field, "Build/") || before_any(field, "/@") == field;
    return model ? span_of(field, agent) : Span{};
  }
  return {};
}

bool is_app(std::string_view agent, const Traits& traits) {
  if (traits.has(Trait::kEmbedded)) return true;
  if (!traits.has(Trait::kDevice)) return false;
  // Safari sends "Version/" and iOS web views do not. Android web views identify themselves and are handled
  // above.
  const bool ios = has_word(agent, "like Mac OS X");
  return !agent.starts_with("Mozilla/") || (ios && !has_word(agent, " Version/"));
}

bool is_explorer_add_on(std::string_view agent, const Traits& traits, Span word) {
  return has_word(agent, "MSIE") && (traits.has(Trait::kEmbedded) || agent.substr(word.end).contains(".NET"));
}

std::optional<Finding> find_unusual_form(std::string_view agent, std::string_view lower,
                                         const Traits& traits) {
  if (const Span claim = find_compatible_claim(lower, traits); !claim.empty()) {
    return Finding{.reason = "claims to be compatible with a browser", .evidence = claim};
  }
  if (const Span addition = find_addition_to_engine(lower); !addition.empty()) {
    return Finding{.reason = "adds a name to the engine's comment", .evidence = addition};
  }
  if (agent.starts_with("mozilla/")) return Finding{.reason = "misspells a browser's agent"};
  if (before_any(agent, " /").size() == agent.size()) return Finding{.reason = "is a single word"};
  if (traits.has(Trait::kDevice) || traits.has(Trait::kBrowser) || traits.has(Trait::kEmbedded)) {
    return std::nullopt;
  }

  const bool desktop = traits.has(Trait::kDesktop);
  const bool engine = traits.has(Trait::kEngine);
  if (!desktop && !(engine && traits.has(Trait::kUnix))) {
    return Finding{.reason = "names no system that people use"};
  }
  if (!agent.starts_with("Mozilla/")) {
    if (!has_word(agent, "Mozilla/")) return std::nullopt;  // a desktop app
    return Finding{.reason = "puts a name before a desktop browser's agent"};
  }
  if (!engine) return Finding{.reason = "claims to be Mozilla but names no engine"};
  if (lower.ends_with("applewebkit/537.36") || lower.ends_with("applewebkit/537.36 (khtml, like gecko)")) {
    return Finding{.reason = "copies only the start of Chrome's agent"};
  }
  Span addition = find_addition_to_chrome(lower, traits);
  if (addition.empty()) addition = find_addition_to_firefox(lower);
  if (addition.empty()) return std::nullopt;
  return Finding{.reason = "adds a name to a desktop browser's agent", .evidence = addition};
}

}  // namespace logsmelt::engine::steps::agents
