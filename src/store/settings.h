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

  bool operator==(const StorageSettings&) const = default;

  // `storage` may be null.
  static StorageSettings compile(const config::Setting* storage);

  // The setting, else AWS's variable, else empty.
  [[nodiscard]] std::string endpoint_in_use() const;
  [[nodiscard]] std::string region_in_use() const;
  // The section's keys. The endpoint and region are there even if they came from AWS's variables.
  [[nodiscard]] std::string as_toml() const;
};

}  // namespace logsmelt::store
