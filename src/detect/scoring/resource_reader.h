#pragma once

#include <span>

#include "detect/scoring/policy.h"

namespace logsmelt::detect {

// What a request was given. A call is an API's answer. `other` is a POST, a redirect or an error, for
// example.
enum class Resource : uint8_t { other, page, call, asset };

class ResourceReader {
 public:
  // `rows` needs `method`, `status`, `is_page` and `path`.
  ResourceReader(const Policy& policy, const Schema& rows);

  // Sets the flags of the rows whose path read() needs, and leaves the other flags.
  void flag_rows_that_need_path(const Batch& batch, std::span<uint8_t> flags) const;
  // The result is valid until the next call.
  std::span<const Resource> read(const Batch& batch);

 private:
  [[nodiscard]] bool is_data_call(std::string_view path) const;

  const Policy& policy_;
  size_t method_;
  size_t status_;
  size_t is_page_;
  size_t path_;
  Memo<Resource> by_path_{Resource::other};
  Buffer<uint8_t> needs_path_;
  Buffer<Row> rows_;
  Buffer<Resource> resources_;
};

}  // namespace logsmelt::detect
