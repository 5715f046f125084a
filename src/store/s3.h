#pragma once

#include "core/retry_policy.h"
#include "store/object_store.h"
#include "store/settings.h"

namespace logsmelt::store {

// A bucket of S3, or of a service that speaks its API. Only this starts the AWS SDK.
std::shared_ptr<ObjectStore> open_s3(const std::string& bucket, const StorageSettings& settings,
                                     const RetryPolicy& policy);

}  // namespace logsmelt::store
