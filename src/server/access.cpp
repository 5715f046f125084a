#include "server/access.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "net/http/token.h"

namespace logsmelt::server {
namespace {

std::string_view without_port(std::string_view host) {
  const size_t colon = host.rfind(':');
  return colon != std::string_view::npos && parse_digits(host.substr(colon + 1)) ? host.substr(0, colon)
                                                                                 : host;
}

// The owner of any domain can point it at this machine (DNS rebinding). That is not possible with an address.
bool is_allowed_host(const Access& access, std::string_view host) {
  const std::string_view name = without_port(host);
  if (name == "localhost" || std::ranges::contains(access.hosts, name)) return true;
  const auto address = Address::parse_endpoint(name);
  return address && (!access.is_loopback || net::Endpoint{.address = *address}.is_loopback());
}

bool is_allowed_origin(const Access& access, std::string_view origin, std::string_view host) {
  const std::string_view site = without_prefix(without_prefix(origin, "http://"), "https://");
  return origin.empty() || site == host || std::ranges::contains(access.hosts, without_port(site));
}

}  // namespace

std::optional<net::HttpResponse> Access::check(const net::HttpRequest& request) const {
  // Prometheus may use any host name, and the metrics hold only totals.
  if (request.path == "/metrics") return net::check_token(request, token);
  const std::string host = lower_case(request.header("host"));
  if (!is_allowed_host(*this, host)) {
    return net::HttpResponse::error(403, fmt::format("the host name `{}` is not allowed", without_port(host)),
                                    "start it with --allow-host NAME");
  }
  if (token.empty() && hosts.empty() && net::is_forwarded(request)) {
    return net::HttpResponse::error(
        403, "the request came through a proxy, and the server has no token",
        "start it with --token-file FILE or, if the proxy asks for a login, --allow-host NAME");
  }
  if (request.path == "/") return std::nullopt;  // the page has no data, and prompts for the token
  const std::string site = request.header("sec-fetch-site");
  if (!is_allowed_origin(*this, lower_case(request.header("origin")), host) || site == "cross-site" ||
      site == "same-site") {
    return net::HttpResponse::error(403, "requests from other sites are not allowed");
  }
  return net::check_token(request, token);
}

}  // namespace logsmelt::server
