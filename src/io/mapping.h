#pragma once

#include <memory>
#include <span>

#include "core/file.h"

namespace logsmelt::io {

// Memory that may be backed by a file. Copies share it.
class Mapping {
 public:
  Mapping() = default;
  // Read-only. The file must not shrink while it is mapped, but it may be removed.
  explicit Mapping(const File& file);
  // Writable, and all zeros. If it is larger than `memory`, a temporary file holds it.
  Mapping(size_t size, size_t memory);

  [[nodiscard]] size_t size() const { return size_; }
  template <typename T>
  [[nodiscard]] std::span<T> as() const {
    return {static_cast<T*>(memory_.get()), size_ / sizeof(T)};
  }

 private:
  void map(int protection, int flags, const File* file);

  std::shared_ptr<void> memory_;
  size_t size_ = 0;
};

}  // namespace logsmelt::io
