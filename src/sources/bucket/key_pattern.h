#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/file/listing.h"

namespace logsmelt::sources {

// The part of a URL after the bucket. It names keys as a path names files: it is one key, a folder, or a
// glob.
class KeyPattern {
 public:
  explicit KeyPattern(std::string text);

  // The prefixes to list, in turn, until one has an object. So `logs` seldom has to list `logs2/`.
  [[nodiscard]] std::vector<std::string> prefixes() const;
  [[nodiscard]] bool names(std::string_view key) const { return base_of(key).has_value(); }
  // The input for a key, without its path and stat. Returns nothing if the key is not named, or is left out.
  [[nodiscard]] std::optional<ListedInput> input_for(std::string_view key, const FolderFilter& filter) const;

 private:
  // Offsets in a key.
  struct Base {
    size_t fixed = 0;  // where the first part with a wildcard begins, else `named`
    size_t named = 0;  // where the path in the named folder begins, or the key's size
  };

  [[nodiscard]] std::optional<Base> base_of(std::string_view key) const;

  std::string text_;
  std::string folder_;  // `text_` with a slash at its end, unless it is empty
  size_t wildcard_;
  std::vector<std::string> globs_;  // one for each part, if there is a wildcard
};

}  // namespace logsmelt::sources
