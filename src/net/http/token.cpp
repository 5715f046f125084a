#include "net/http/token.h"

#include <openssl/crypto.h>

#include "core/text.h"

namespace logsmelt::net {
namespace {

bool has_token(const HttpRequest& request, std::string_view token) {
  const std::string header = request.header("authorization");
  const std::string_view scheme = "bearer ";
  if (!lower_case(header).starts_with(scheme)) return false;
  const std::string_view given = trim(std::string_view(header).substr(scheme.size()));
  return given.size() == token.size() && CRYPTO_memcmp(given.data(), token.data(), token.size()) == 0;
}

}  // namespace

std::optional<HttpResponse> check_token(const HttpRequest& request, std::string_view token) {
  if (token.empty() || has_token(request, token)) return std::nullopt;
  HttpResponse response =
      HttpResponse::error(401, "the token is missing or wrong", "send it as `Authorization: Bearer TOKEN`");
  response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

bool is_forwarded(const HttpRequest& request) {
  return !(request.header("x-forwarded-for") + request.header("x-real-ip") + request.header("forwarded"))
              .empty();
}

}  // namespace logsmelt::net
