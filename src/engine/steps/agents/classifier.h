// Tells bots from people by the User-Agent header. docs/reference/bots.md explains the rules and their
// accuracy.
#pragma once

#include <string>
#include <string_view>

#include "engine/steps/agents/categories.h"
#include "engine/steps/agents/crawler_list.h"
#include "engine/steps/agents/vocabulary.h"

namespace logsmelt::engine::steps {

struct AgentVerdict {
  bool is_bot = false;
  std::string name;  // empty for a person; otherwise 1 to 64 ASCII bytes, without version, URL or address
  std::string_view reason;      // a static string that names the deciding rule
  std::string_view category{};  // a static string; empty for a person
};

class AgentClassifier {
 public:
  AgentClassifier();

  // Takes any bytes, in time linear in their number. Thread-safe.
  [[nodiscard]] AgentVerdict classify(std::string_view agent) const;
  // For an agent that is known to be a bot's, even if these rules take it for a person's.
  [[nodiscard]] std::string_view category_of_bot(std::string_view agent) const;

 private:
  agents::CrawlerList crawlers_;
  agents::Vocabulary vocabulary_;
  agents::Categories categories_;
};

}  // namespace logsmelt::engine::steps
