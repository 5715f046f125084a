#include "engine/steps/agents/step.h"

#include <algorithm>

#include "config/pattern.h"
#include "config/section.h"
#include "engine/steps/agents/classifier.h"

namespace logsmelt::engine::steps {
namespace {

class Agents final : public Step {
 public:
  explicit Agents(const config::Section& agents) {
    for (const config::Setting& pattern : agents.list("people")) {
      people_.push_back(config::compile_pattern(pattern));
    }
    for (const config::Setting& pattern : agents.list("bots")) {
      bots_.push_back(config::compile_pattern(pattern));
    }
  }

  [[nodiscard]] std::vector<std::string> reads() const override { return {"user_agent"}; }
  [[nodiscard]] std::vector<std::string> writes() const override {
    return {"is_bot", "bot_name", "bot_category"};
  }
  [[nodiscard]] std::unique_ptr<StepState> start(const Schema& requests) const override;

  [[nodiscard]] std::string explain(const Batch& requests) const override {
    return std::string(classify(requests[requests.schema().index_of("user_agent")].text(0)).reason);
  }

  [[nodiscard]] AgentVerdict classify(std::string_view agent) const {
    if (std::ranges::any_of(people_,
                            [&](const auto& pattern) { return RE2::PartialMatch(agent, *pattern); })) {
      return {.is_bot = false, .name = {}, .reason = "matches a pattern of agents.people"};
    }
    for (const auto& pattern : bots_) {
      std::string_view matched;
      if (pattern->Match(agent, 0, agent.size(), RE2::UNANCHORED, &matched, 1) && !matched.empty()) {
        return {.is_bot = true,
                .name = std::string(matched),
                .reason = "matches a pattern of agents.bots",
                .category = classifier_.category_of_bot(agent)};
      }
    }
    return classifier_.classify(agent);
  }

 private:
  AgentClassifier classifier_;
  std::vector<std::shared_ptr<const RE2>> people_;
  std::vector<std::shared_ptr<const RE2>> bots_;
};

class AgentsState final : public StepState {
 public:
  AgentsState(const Agents& step, const Schema& requests)
      : step_(step),
        user_agent_(requests.index_of("user_agent")),
        is_bot_(requests.index_of("is_bot")),
        bot_name_(requests.index_of("bot_name")),
        bot_category_(requests.index_of("bot_category")),
        owns_category_(requests.fields[bot_category_].on_demand) {}

  void run(StepContext& context) override {
    Batch& batch = context.requests();
    const Column& agents = batch[user_agent_];
    Column& names = batch[bot_name_];
    Column& categories = batch[bot_category_];
    Column& is_bot = batch[is_bot_];
    verdicts_.follow(*agents.dictionary);
    for (Row row = 0; row < batch.rows(); ++row) {
      const Codes codes = verdicts_.get(agents.codes[row], [&] {
        const AgentVerdict verdict = step_.classify(agents.text(row));
        return Codes{.name = names.dictionary->add(verdict.name),
                     .category = owns_category_ ? categories.dictionary->add(verdict.category) : kNullCode};
      });
      names.codes[row] = codes.name;
      is_bot.integers[row] = codes.name == kNullCode ? 0 : 1;
      if (owns_category_) categories.codes[row] = codes.category;
    }
  }

 private:
  struct Codes {
    Code name;
    Code category;
    bool operator==(const Codes&) const = default;
  };

  const Agents& step_;
  size_t user_agent_;
  size_t is_bot_;
  size_t bot_name_;
  size_t bot_category_;
  bool owns_category_;  // false if a label, a format or another step has taken the name
  Memo<Codes> verdicts_{Codes{.name = kUnknownCode, .category = kNullCode}};
};

std::unique_ptr<StepState> Agents::start(const Schema& requests) const {
  return std::make_unique<AgentsState>(*this, requests);
}

std::unique_ptr<Step> compile_agents(const config::Setting* section, std::vector<Schema>& tables) {
  tables.front().fields.push_back({.name = "is_bot", .type = Type::boolean});
  tables.front().fields.push_back({.name = "bot_name"});
  // On demand, so that the columns of TSV output keep their positions.
  if (!tables.front().find("bot_category")) {
    tables.front().fields.push_back({.name = "bot_category", .on_demand = true});
  }
  return std::make_unique<Agents>(config::Section(section, {"bots", "people"}));
}

}  // namespace

StepKind agents_step() {
  return {.section = "agents", .compile = compile_agents, .fixed_columns = {"is_bot", "bot_name"}};
}

}  // namespace logsmelt::engine::steps
