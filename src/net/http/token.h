#pragma once

#include <optional>
#include <string_view>

#include "net/http/server.h"

namespace logsmelt::net {

// Returns a 401 response, unless `token` is empty or is the request's bearer token.
std::optional<HttpResponse> check_token(const HttpRequest& request, std::string_view token);

// Whether a proxy has passed the request on, so that a loopback peer says nothing about the client.
bool is_forwarded(const HttpRequest& request);

}  // namespace logsmelt::net
