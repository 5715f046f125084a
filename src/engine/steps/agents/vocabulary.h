#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/steps/agents/literal_index.h"
#include "engine/steps/agents/text.h"

namespace logsmelt::engine::steps::agents {

// What a word says about the client that sent it.
enum class Trait : std::uint8_t {
  kRobot,       // automated, whatever else the agent says
  kPayload,     // code or markup
  kAutomation,  // describes automated work, but may also be the name of an app
  kLibrary,     // a language or HTTP library, which apps also mention
  kDevice,      // a phone, tablet, television or console
  kDesktop,     // a desktop system
  kUnix,        // a system that may be either a desktop or a server
  kEngine,      // a rendering engine
  kBrowser,     // a browser or app that may name no system or engine
  kEmbedded,    // a browser inside another program
};

// The first occurrence of each trait in an agent.
class Traits {
 public:
  [[nodiscard]] Span where(Trait trait) const { return first_[static_cast<std::size_t>(trait)]; }
  [[nodiscard]] bool has(Trait trait) const { return !where(trait).empty(); }

  void note(Trait trait, Span span) {
    if (!has(trait)) first_[static_cast<std::size_t>(trait)] = span;
  }

 private:
  std::array<Span, static_cast<std::size_t>(Trait::kEmbedded) + 1> first_;
};

// The keywords that the general rules use.
class Vocabulary {
 public:
  Vocabulary();

  // `lower` is `agent` in lower case.
  [[nodiscard]] Traits read(std::string_view agent, std::string_view lower) const;

 private:
  struct Word {
    Keyword keyword;
    Trait trait;
  };

  std::vector<Word> words_;
  LiteralIndex index_;
};

}  // namespace logsmelt::engine::steps::agents
