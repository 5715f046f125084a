#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "engine/steps/agents/literal_index.h"
#include "engine/steps/agents/text.h"

namespace logsmelt::engine::steps::agents {

// The patterns of crawler-user-agents, in the form that data/crawlers.js writes.
class CrawlerList {
 public:
  struct Match {
    Span span{};                  // the literal part of the pattern; empty if none matched
    std::string_view category{};  // empty if the list gives none
  };

  // The text must outlive the list and its matches.
  explicit CrawlerList(std::string_view text);
  CrawlerList(const CrawlerList&) = delete;
  CrawlerList& operator=(const CrawlerList&) = delete;
  ~CrawlerList();

  // Returns the leftmost, longest matching pattern. Thread-safe.
  [[nodiscard]] Match find(std::string_view agent) const;

 private:
  class LazyRegex;
  struct Pattern {
    std::size_t literal_size;
    std::string_view category;
    std::unique_ptr<LazyRegex> regex;  // null when the literal is the whole pattern
  };

  std::vector<Pattern> patterns_;
  LiteralIndex index_;
};

}  // namespace logsmelt::engine::steps::agents
