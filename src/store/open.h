#pragma once

#include "core/retry_policy.h"
#include "store/object_store.h"
#include "store/settings.h"

namespace logsmelt::store {

// A place in a store.
struct StorePath {
  std::shared_ptr<ObjectStore> store;
  std::string key;  // as written, so it may be empty or end in a slash

  [[nodiscard]] std::string url() const { return store->url(key); }
};

// Opens s3://BUCKET/KEY, webhdfs://[USER@]HOST:PORT/PATH, swebhdfs://... or file:///PATH. It sends nothing.
// Throws for any other URL.
StorePath open(std::string_view url, const StorageSettings& settings, const RetryPolicy& policy);

}  // namespace logsmelt::store
