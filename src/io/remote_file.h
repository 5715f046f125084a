#pragma once

#include <cstdint>
#include <span>

namespace logsmelt::io {

// One version of a file that is not on this machine, such as an object in a bucket. It is thread-safe.
class RemoteFile {
 public:
  virtual ~RemoteFile() = default;

  // Fills `into`, or throws. It never gives bytes of another version.
  virtual void read_at(uint64_t offset, std::span<char> into) = 0;
  // Whether a read has thrown, so that nothing is known about the content.
  [[nodiscard]] virtual bool has_failed() const = 0;
  // Whether a writer may be in the middle of its last line.
  [[nodiscard]] virtual bool is_being_written() const = 0;
};

}  // namespace logsmelt::io
