// DuckDB's C API. The library is loaded on first use, because that takes longer than most commands run. Its
// package has no header, so the few types that are not opaque are declared here.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace logsmelt::query::api {

using Handle = void*;

constexpr int kSuccess = 0;
constexpr int kBigint = 5;
constexpr int kVarchar = 17;

// duckdb_result. Only DuckDB reads its fields.
struct Result {
  std::array<uint64_t, 6> fields{};
};

// duckdb_string_t. A short text is stored in place, and a long one as a prefix and a pointer.
struct String {
  uint32_t size;
  std::array<char, 12> bytes;

  [[nodiscard]] std::string_view view() const {
    if (size <= bytes.size()) return {bytes.data(), size};
    const char* text = nullptr;
    std::memcpy(static_cast<void*>(&text), &bytes[4], sizeof text);
    return {text, size};
  }
};

// Throws if the library cannot be loaded.
void* find_function(const char* name);

// The arguments must have the types that duckdb.h declares: uint64_t for idx_t, and int for an enum.
template <typename Returned, typename... Arguments>
auto function(const char* name) {
  return reinterpret_cast<Returned (*)(Arguments...)>(find_function(name));
}
template <typename Returned = void, typename... Arguments>
Returned call(const char* name, Arguments... arguments) {
  return function<Returned, Arguments...>(name)(arguments...);
}

// Gives a handle to the function that destroys it.
class Owned {
 public:
  explicit Owned(const char* destroy, Handle owned = nullptr) : handle(owned), destroy_(destroy) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {  // NOLINT(bugprone-exception-escape): the library that gave the handle has the function
    if (handle != nullptr) call(destroy_, &handle);
  }

  Handle handle;

 private:
  const char* destroy_;
};

}  // namespace logsmelt::query::api
