#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "config/setting.h"
#include "core/time.h"

namespace logsmelt::store {

// The [storage] section: how buckets and HDFS are reached. What it leaves out comes from AWS's variables.
struct StorageSettings {
  // Only `role` may ask a cloud's metadata address.
  enum class Credentials : uint8_t { keys, role, anonymous };

  std::string endpoint{};  // empty for AWS
  std::string region{};
  Credentials credentials = Credentials::keys;
  std::optional<bool> path_style{};  // whether the bucket's name goes in the path, not the host name
  std::string ca_file{};
  Millis retry_timeout = 30'000;  // for a run that does not follow

  // `storage` may be null.
  static StorageSettings compile(const config::Setting* storage);
};

}  // namespace logsmelt::store
