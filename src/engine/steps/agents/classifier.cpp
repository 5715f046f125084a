#include "engine/steps/agents/classifier.h"

#include <optional>

#include "engine/steps/agents/contact.h"
#include "engine/steps/agents/naming.h"
#include "engine/steps/agents/shape.h"
#include "engine/steps/embedded.h"

namespace logsmelt::engine::steps {
namespace agents {
namespace {

// Applies the general rules, starting with the most reliable.
std::optional<Finding> apply_rules(std::string_view agent, std::string_view lower, const Traits& traits) {
  if (traits.has(Trait::kRobot)) {
    return Finding{.reason = "calls itself a robot", .evidence = traits.where(Trait::kRobot)};
  }
  if (traits.has(Trait::kPayload)) return Finding{.reason = "carries code", .nameless = true};

  const auto counts = [&](Span word) { return !word.empty() && !is_explorer_add_on(agent, traits, word); };
  if (counts(find_contact(lower))) return Finding{.reason = "gives a URL or an e-mail address"};
  if (!is_app(agent, traits)) {
    if (const Span word = traits.where(Trait::kLibrary); counts(word)) {
      return Finding{.reason = "names a language or an HTTP library", .evidence = word};
    }
    if (const Span word = traits.where(Trait::kAutomation); counts(word)) {
      return Finding{.reason = "describes automated work", .evidence = word};
    }
    if (const Span host = find_host(lower); counts(host)) {
      return Finding{.reason = "gives a host name", .evidence = host};
    }
  }
  return find_unusual_form(agent, lower, traits);
}

}  // namespace
}  // namespace agents

AgentClassifier::AgentClassifier() : crawlers_(embedded::crawlers()) {}

AgentVerdict AgentClassifier::classify(std::string_view agent) const {
  // Some clients send their agent in quotes, and servers log a missing one as a dash.
  std::string text(agents::trim(agent, " \t\"'"));
  if (text.empty() || text == "-") {
    return {
        .is_bot = true, .name = "(no agent)", .reason = "sends no agent", .category = agents::kOtherCategory};
  }
  agents::blank(text, agents::find_device_model(text));

  const std::string lower = lower_case(text);
  if (const agents::CrawlerList::Match match = crawlers_.find(text); !match.span.empty()) {
    return {.is_bot = true,
            .name = agents::name_listed(text, match.span),
            .reason = "is in crawler-user-agents",
            .category = categories_.of(text, lower, match)};
  }
  const agents::Traits traits = vocabulary_.read(text, lower);
  const auto finding = agents::apply_rules(text, lower, traits);
  if (!finding) return {.is_bot = false, .name = {}, .reason = "looks like a browser or an app"};
  return {
      .is_bot = true,
      .name = finding->nameless ? std::string(agents::kUnnamed) : agents::name_near(text, finding->evidence),
      .reason = finding->reason,
      .category = traits.has(agents::Trait::kPayload) ? "scanner" : categories_.of(text, lower, {})};
}

std::string_view AgentClassifier::category_of_bot(std::string_view agent) const {
  const std::string_view category = classify(agent).category;
  return category.empty() ? agents::kOtherCategory : category;
}

}  // namespace logsmelt::engine::steps
