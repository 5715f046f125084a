#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/error.h"
#include "query/options.h"
#include "render/result.h"

namespace logsmelt::server {

// A request from the server to a query process.
struct QueryRequest {
  enum class Kind : uint8_t { lake, reports, report, sql, summarise, range, blocklist, allow };

  Kind kind = Kind::lake;
  render::ResultFormat format = render::ResultFormat::json;
  uint64_t limit = 0;     // 0 means no limit
  std::string subject{};  // a report name, SQL, a day or a client, depending on `kind`
  query::Options options{};

  [[nodiscard]] std::string encode() const;
  static QueryRequest decode(std::string_view bytes);
};

struct QueryResponse {
  unsigned status = 200;  // an HTTP status code
  std::string body{};
  std::string warning{};  // for a header, so it must be fixed text

  static QueryResponse error(unsigned status, std::string_view reason, std::string_view hint = {});
  static QueryResponse from_error(const Error& error, unsigned status) {
    return QueryResponse::error(status, error.what(), error.hint());
  }

  [[nodiscard]] std::string encode() const;
  static QueryResponse decode(std::string_view bytes);
};

// Requests and responses are sent as frames: a length, followed by that many bytes.
std::string framed(std::string_view bytes);
// Removes the first frame from `bytes` and returns it. Returns nothing if the frame is incomplete.
std::optional<std::string_view> take_frame(std::string_view& bytes);

}  // namespace logsmelt::server
