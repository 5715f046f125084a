#pragma once

#include <expected>
#include <optional>

#include "net/http/server.h"

namespace logsmelt::sources {

inline auto refused(unsigned status, std::string_view reason, std::string_view hint = {}) {
  return std::unexpected(net::HttpResponse::error(status, reason, hint));
}

// Replaces a gzip body with its content, of up to `limit` bytes. Returns the refusal if it cannot.
std::optional<net::HttpResponse> decompress_body(net::HttpRequest& request, size_t limit);

}  // namespace logsmelt::sources
