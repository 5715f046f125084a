#pragma once

#include <string>
#include <vector>

#include "engine/mask/rules.h"

namespace logsmelt::runtime {

// Gives each file, topic or object the label of the input that the user named for it. Files rotate without
// end, but a run's inputs are fixed.
class SourceLabels {
 public:
  SourceLabels() = default;
  SourceLabels(const std::vector<std::string>& inputs, const engine::mask::MaskRules& rules);

  [[nodiscard]] bool is_empty() const { return inputs_.empty(); }
  // Masked.
  [[nodiscard]] std::vector<std::string> all() const;
  // `name` is a Checkpoint::source. A source with no named input, such as the collector, keeps that name.
  [[nodiscard]] std::string of(const std::string& name) const;

 private:
  struct Input {
    std::vector<std::string> paths;  // as given, and absolute
    std::string label;
  };

  [[nodiscard]] const Input* find(const std::string& name) const;

  std::vector<Input> inputs_;  // shortest first
  bool has_one_input_ = false;
};

}  // namespace logsmelt::runtime
