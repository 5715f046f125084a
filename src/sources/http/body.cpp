#include "sources/http/body.h"

#include <fmt/format.h>

#include <array>

#include "core/error.h"
#include "core/text.h"
#include "io/decompressor.h"

namespace logsmelt::sources {
namespace {

// Stops just past the limit, so a decompression bomb costs no more than a large batch.
std::expected<std::string, net::HttpResponse> gunzip(std::string_view packed, size_t limit) {
  const std::unique_ptr<io::Decompressor> gzip = io::make_gzip_decompressor("the body");
  std::string body;
  std::array<char, 16384> piece;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is filled below
  try {
    for (size_t made = 1; made > 0 || !packed.empty();) {
      made = gzip->decompress(packed, piece);
      body.append(piece.data(), made);
      if (body.size() > limit) {
        return refused(413, fmt::format("the decompressed body is over {}", format_size(limit)));
      }
    }
  } catch (const Error& error) {
    return refused(400, error.what());
  }
  if (!gzip->complete()) return refused(400, "the gzip body is incomplete");
  return body;
}

}  // namespace

std::optional<net::HttpResponse> decompress_body(net::HttpRequest& request, size_t limit) {
  const std::string encoding = lower_case(request.header("content-encoding"));
  const bool says_gzip = encoding == "gzip" || encoding == "x-gzip";
  if (!says_gzip && !encoding.empty() && encoding != "identity") {
    return net::HttpResponse::error(415, "the only Content-Encoding is gzip");
  }
  if ((says_gzip && !request.body.empty()) || request.body.starts_with("\x1F\x8B")) {
    auto body = gunzip(request.body, limit);
    if (!body) return std::move(body.error());
    request.body = std::move(*body);
  }
  return std::nullopt;
}

}  // namespace logsmelt::sources
