#pragma once

#include <aws/s3/S3Client.h>

#include <memory>

#include "store/settings.h"

namespace logsmelt::store {

// The SDK's client, set up for the service that the settings name. It makes one attempt for each request.
struct S3Connection {
  std::unique_ptr<Aws::S3::S3Client> client;
  std::string server;  // for messages
  // The header that makes a write fail if its key exists, and that header's value.
  std::pair<const char*, const char*> if_absent;

  static S3Connection open(const StorageSettings& settings);
};

}  // namespace logsmelt::store
