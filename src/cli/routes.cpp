#include "cli/routes.h"

#include <algorithm>

namespace logsmelt::cli {
namespace {

sources::SpooledSource* source_at(const Routes& routes, std::string_view path) {
  const auto found =
      std::ranges::find_if(routes.served, [&](const auto* source) { return source->serves(path); });
  return found == routes.served.end() ? nullptr : *found;
}

net::HttpResponse health_of(const Routes& routes, const net::HttpRequest& request,
                            const net::Metrics& metrics) {
  for (const sources::SpooledSource* source : routes.checked) {
    if (auto problem = source->problem()) return std::move(*problem);
  }
  return metrics.handle(request);
}

}  // namespace

net::Endpoint Routes::listen(net::HttpServer& server, const net::Endpoint& endpoint,
                             const net::Metrics& metrics) const {
  const auto handle = [routes = *this, &metrics](net::HttpRequest request, net::Respond respond) {
    if (request.path == "/healthz") {
      respond(health_of(routes, request, metrics));
    } else if (sources::SpooledSource* source = source_at(routes, request.path)) {
      source->handle(std::move(request), std::move(respond));
    } else if (routes.other) {
      routes.other(std::move(request), std::move(respond));
    } else {
      respond(net::HttpResponse::error(404, "there is no such path"));
    }
  };
  const auto on_refusal = [routes = *this](const net::HttpRequest& head, net::HttpResponse& response) {
    if (sources::SpooledSource* source = source_at(routes, head.path)) source->on_refusal(head, response);
  };
  const auto admit = [routes =
                          *this](const net::HttpRequest& head) -> std::expected<size_t, net::HttpResponse> {
    if (sources::SpooledSource* source = source_at(routes, head.path)) return source->admit(head);
    return net::HttpLimits().body;
  };
  return server.listen(endpoint, handle, on_refusal, admit);
}

}  // namespace logsmelt::cli
