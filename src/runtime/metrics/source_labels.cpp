#include "runtime/metrics/source_labels.h"

#include <algorithm>
#include <filesystem>

#include "core/text.h"
#include "core/unicode.h"
#include "engine/mask/masker.h"
#include "net/http/exposition.h"

namespace logsmelt::runtime {
namespace {

// Whether `name` is the input, is in its folder, or is a rotated version such as access.log.1.
bool is_part_of(const std::string& input, const std::string& name) {
  if (!name.starts_with(input)) {
    return input.find_first_of("*?[") != std::string::npos && matches_glob(input + "*", name);
  }
  const std::string_view rest = std::string_view(name).substr(input.size());
  if (rest.empty() || rest.starts_with('/') || input.ends_with('/')) return true;
  return rest.size() > 1 && std::string_view(".-_").contains(rest[0]) && is_digit(rest[1]) &&
         !rest.contains('/');
}

}  // namespace

SourceLabels::SourceLabels(const std::vector<std::string>& inputs, const engine::mask::MaskRules& rules) {
  constexpr size_t kMostInputs = 100;
  std::vector<std::string> sorted = inputs;
  std::erase(sorted, "-");
  has_one_input_ = inputs.size() == 1 && sorted.size() == 1;
  std::ranges::stable_sort(sorted, {}, &std::string::size);
  engine::mask::Masker masker(rules);
  for (const std::string& input : sorted) {
    std::error_code ignored;
    // The shell expands access.log* to the rotated names too. But the folder web-1 is no part of web.
    const std::string name = std::filesystem::is_directory(input, ignored) ? input + "/" : input;
    if (inputs_.size() == kMostInputs || find(name) != nullptr) continue;
    Input& added = inputs_.emplace_back();
    added.paths = {input, std::filesystem::absolute(input, ignored).lexically_normal()};
    append_as_utf8(masker.masked(input, Content::general), added.label);
  }
}

const SourceLabels::Input* SourceLabels::find(const std::string& name) const {
  const auto found = std::ranges::find_if(inputs_, [&](const Input& input) {
    return std::ranges::any_of(input.paths, [&](const std::string& path) { return is_part_of(path, name); });
  });
  return found == inputs_.end() ? nullptr : &*found;
}

std::vector<std::string> SourceLabels::all() const {
  std::vector<std::string> labels(inputs_.size());
  std::ranges::transform(inputs_, labels.begin(), &Input::label);
  return labels;
}

std::string SourceLabels::of(const std::string& name) const {
  if (inputs_.empty()) return name;
  const Input* input = has_one_input_ ? &inputs_.front() : find(name);
  return input != nullptr ? input->label : std::string(net::kOtherLabel);
}

}  // namespace logsmelt::runtime
