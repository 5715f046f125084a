#pragma once

#include "sources/bucket/key_pattern.h"
#include "store/open.h"

namespace logsmelt::sources {

// The objects that one URL names.
class ObjectListing {
 public:
  struct Result {
    std::vector<store::Object> objects{};  // sorted by key
    size_t listed = 0;                     // all that the store gave, which is what a listing costs
    std::optional<Error> error{};          // the objects may then be incomplete
    bool had_no_answer = false;
    bool is_missing = false;  // the URL names no object, and `error` says so
  };

  ObjectListing(store::StorePath path, FolderFilter filter)
      : path_(std::move(path)), pattern_(path_.key), filter_(std::move(filter)) {}

  [[nodiscard]] std::string url() const { return path_.url(); }
  [[nodiscard]] store::ObjectStore& store() const { return *path_.store; }

  // Leaves out what the filter does, and the objects for which `is_wanted` is false.
  Result list(const std::function<bool(const store::Object&)>& is_wanted);
  // For an object that list() has given. The caller sets `remote` before it is opened.
  [[nodiscard]] ListedInput input_for(const store::Object& object);

 private:
  [[nodiscard]] Error missing_error(const std::string& similar_key) const;
  std::vector<ListedInput> inputs_beside(const std::string& key);

  store::StorePath path_;
  KeyPattern pattern_;
  FolderFilter filter_;
  std::optional<std::string> last_folder_;  // of inputs_beside()
  std::vector<store::Object> in_last_folder_;
};

// It is equal for two objects only if they have the same key and content.
uint64_t fingerprint_of(const store::Object& object);

}  // namespace logsmelt::sources
