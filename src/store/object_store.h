#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/file.h"
#include "core/time.h"

namespace logsmelt::store {

struct Object {
  std::string key;
  uint64_t size = 0;
  std::string version{};          // it changes when the content does
  Millis modified = 0;            // by the store's clock
  bool is_being_written = false;  // as far as can be told. Only a file can be seen before it is whole
};

// A bucket, an HDFS cluster or the local disk. Keys are paths from its root, without a leading slash.
//
// It is thread-safe. Each call retries as its RetryPolicy says, and throws Error when it gives up or is
// refused. An object appears whole or not at all, and is durable once a call has returned.
class ObjectStore {
 public:
  using Visitor = std::function<void(Object object)>;

  virtual ~ObjectStore() = default;

  // As the user would write it, without credentials.
  [[nodiscard]] virtual std::string url(std::string_view key) const = 0;

  // Visits the objects at any depth whose keys begin with `prefix` and sort after `after`, in no fixed order.
  virtual void list(const std::string& prefix, const std::string& after, const Visitor& visit) = 0;
  // The object that has this key now.
  std::optional<Object> find(const std::string& key) {
    std::optional<Object> found;
    list(key, "", [&](Object object) {
      if (object.key == key) found = std::move(object);
    });
    return found;
  }

  // Returns nothing if the object is gone or has been replaced. The range must lie within `object.size`.
  virtual std::optional<std::string> read(const Object& object, uint64_t offset, size_t length) = 0;
  // The whole of a small object, if it exists.
  virtual std::optional<std::string> get(const std::string& key) = 0;

  virtual void put(const std::string& key, std::string_view bytes) = 0;
  virtual void upload(const std::string& key, const Path& file) = 0;
  // Of writers that race for a key, one succeeds. False may also mean that an attempt of this very call
  // succeeded, and its answer was lost.
  virtual bool put_if_absent(const std::string& key, std::string_view bytes) = 0;
  // It is no error if there is no such object.
  virtual void remove(const std::string& key) = 0;
};

}  // namespace logsmelt::store
