#include "detect/scoring/resource_reader.h"

#include <algorithm>

#include "core/keep_if.h"
#include "core/text.h"
#include "engine/steps/pages/paths.h"

namespace logsmelt::detect {

ResourceReader::ResourceReader(const Policy& policy, const Schema& rows)
    : policy_(policy),
      method_(rows.index_of("method")),
      status_(rows.index_of("status")),
      is_page_(rows.index_of("is_page")),
      path_(rows.index_of("path")) {}

// Frameworks also serve scripts and styles from the folders of their calls, as in /_next/static/a.js.
bool ResourceReader::is_data_call(std::string_view path) const {
  if (!engine::steps::is_call(path)) return false;
  const size_t dot = path.rfind('.');
  return dot == std::string_view::npos ||
         !std::ranges::contains(policy_.asset_extensions, lower_case(path.substr(dot)));
}

// Both functions avoid branches, because the kind of the next row cannot be predicted.
void ResourceReader::flag_rows_that_need_path(const Batch& batch, std::span<uint8_t> flags) const {
  const Code get = batch[method_].dictionary->add("GET");
  const std::span<const Code> methods = batch[method_].codes;
  const std::span<const int64_t> statuses = batch[status_].integers;
  const std::span<const int64_t> pages = batch[is_page_].integers;
  const auto bit = [](bool holds) { return static_cast<uint8_t>(holds); };
  for (Row row = 0; row < methods.size(); ++row) {
    const int is_served = bit(static_cast<uint64_t>(statuses[row]) - 200 < 100) | bit(statuses[row] == 304);
    flags[row] |= static_cast<uint8_t>(bit(methods[row] == get) & is_served & bit(pages[row] != 1));
  }
}

std::span<const Resource> ResourceReader::read(const Batch& batch) {
  needs_path_.assign(batch.rows(), 0);
  flag_rows_that_need_path(batch, needs_path_);
  resources_.resize(batch.rows());
  std::ranges::transform(batch[is_page_].integers, resources_.begin(),
                         [](int64_t is_page) { return is_page == 1 ? Resource::page : Resource::other; });
  list_flagged_rows(needs_path_, rows_);
  const Column& paths = batch[path_];
  by_path_.follow(*paths.dictionary);
  for (const Row row : rows_) {
    resources_[row] = by_path_.get(
        paths.codes[row], [&] { return is_data_call(paths.text(row)) ? Resource::call : Resource::asset; });
  }
  return resources_;
}

}  // namespace logsmelt::detect
