#pragma once

#include "core/retry_policy.h"
#include "net/url.h"
#include "store/object_store.h"

namespace logsmelt::store {

// HDFS through a name node's REST API. The user is that of `server`, else HADOOP_USER_NAME.
std::shared_ptr<ObjectStore> open_webhdfs(const net::Url& server, const RetryPolicy& policy);

}  // namespace logsmelt::store
