#include "engine/steps/agents/crawler_list.h"

#include <re2/re2.h>

#include <algorithm>
#include <mutex>

namespace logsmelt::engine::steps::agents {

// Compiled on first use, because most runs see no agent that needs it.
class CrawlerList::LazyRegex {
 public:
  explicit LazyRegex(std::string_view source) : source_(source) {}

  bool matches(std::string_view agent) {
    // Latin-1, because an agent need not be valid UTF-8.
    std::call_once(compiled_, [this] { regex_ = std::make_unique<RE2>(source_, RE2::Latin1); });
    return RE2::PartialMatch(agent, *regex_);
  }

 private:
  std::string_view source_;
  std::once_flag compiled_;
  std::unique_ptr<RE2> regex_;
};

CrawlerList::CrawlerList(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    if (line.empty()) continue;
    const std::string_view literal = take_until(line, '\t');
    const std::string_view category = take_until(line, '\t');
    index_.add(literal);
    patterns_.emplace_back(literal.size(), category,
                           line.empty() ? nullptr : std::make_unique<LazyRegex>(line));
  }
}

CrawlerList::~CrawlerList() = default;

CrawlerList::Match CrawlerList::find(std::string_view agent) const {
  Span best;
  std::string_view category;
  std::vector<std::size_t>
      failed_regexes;  // run each regex once, or a repeated literal would take quadratic time
  index_.scan(agent, [&](std::size_t id, std::size_t at) {
    const Pattern& pattern = patterns_[id];
    if (!best.empty() && (at > best.begin || pattern.literal_size <= best.size())) return;
    if (std::ranges::contains(failed_regexes, id)) return;
    if (pattern.regex && !pattern.regex->matches(agent)) {
      failed_regexes.push_back(id);
      return;
    }
    best = {.begin = at, .end = at + pattern.literal_size};
    category = pattern.category;
  });
  return {.span = best, .category = category};
}

}  // namespace logsmelt::engine::steps::agents
