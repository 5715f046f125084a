#include "sources/bucket/object_listing.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/checksum.h"
#include "sources/bucket/downloads.h"
#include "store/retry.h"

namespace logsmelt::sources {
namespace {

// The catalog remembers an object as it does a file. The version takes the place of ctime, because two
// uploads may have the same size and time.
void describe_object(const store::ObjectStore& store, const store::Object& object, ListedInput& input) {
  constexpr int64_t kNanosecondsPerMilli = 1'000'000;
  const std::string url = store.url(object.key);
  input.path = url;
  input.stat = {.kind = io::FileStat::Kind::file,
                .identity = url,
                .size = static_cast<int64_t>(object.size),
                .modified = std::clamp<int64_t>(object.modified, 0, INT64_MAX / kNanosecondsPerMilli) *
                            kNanosecondsPerMilli,
                .changed = checksum(object.version)};
}

}  // namespace

uint64_t fingerprint_of(const store::Object& object) {
  return std::hash<std::string>()(
      fmt::format("{} {} {} {}", object.size, object.modified, object.version, object.key));
}

Error ObjectListing::missing_error(const std::string& similar_key) const {
  Error error = failure(fmt::format("there is no object at {}", url()));
  if (similar_key.empty()) return error;
  return error.hint(
      fmt::format("there is {}. A URL names one object, a folder, or a glob such as 'logs/web*'",
                  store().url(similar_key)));
}

ObjectListing::Result ObjectListing::list(const std::function<bool(const store::Object&)>& is_wanted) {
  last_folder_.reset();
  Result result{.is_missing = true};
  std::string similar_key;
  const auto visit = [&](store::Object object) {
    if (++result.listed == 1) similar_key = object.key;
    result.is_missing = result.is_missing && !pattern_.names(object.key);
    if (is_wanted(object) && pattern_.input_for(object.key, filter_)) {
      result.objects.push_back(std::move(object));
    }
  };
  try {
    for (const std::string& prefix : pattern_.prefixes()) {
      if (result.is_missing) store().list(prefix, "", visit);
    }
    if (result.is_missing) result.error = missing_error(similar_key);
  } catch (const Error& error) {
    result.error = error;
    result.had_no_answer = dynamic_cast<const store::NoAnswer*>(&error) != nullptr;
    result.is_missing = false;
  }
  std::ranges::sort(result.objects, {}, &store::Object::key);
  return result;
}

ListedInput ObjectListing::input_for(const store::Object& object) {
  ListedInput input = pattern_.input_for(object.key, filter_).value_or(ListedInput());
  describe_object(store(), object, input);
  input.list_beside = [this, key = object.key] { return inputs_beside(key); };
  return input;
}

std::vector<ListedInput> ObjectListing::inputs_beside(const std::string& key) {
  const std::string folder = key.substr(0, key.rfind('/') + 1);
  if (std::exchange(last_folder_, folder) != folder) {
    constexpr size_t kMostObjects = 2000;
    in_last_folder_.clear();
    try {
      store().list(folder, "", [&](store::Object object) {
        if (in_last_folder_.size() < kMostObjects &&
            object.key.find('/', folder.size()) == std::string::npos) {
          in_last_folder_.push_back(std::move(object));
        }
      });
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): as for a folder on disk that cannot be listed
    }
  }
  std::vector<ListedInput> inputs;
  for (const store::Object& object : in_last_folder_) {
    describe_object(store(), object, inputs.emplace_back());
    inputs.back().remote = std::make_shared<RemoteObject>(store(), object);
  }
  return inputs;
}

}  // namespace logsmelt::sources
