#pragma once

#include <chrono>
#include <expected>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/address.h"

namespace logsmelt::net {

using HttpHeaders = std::vector<std::pair<std::string, std::string>>;

struct HttpRequest {
  std::string method;
  std::string path;
  std::string query;
  HttpHeaders headers;  // the names are in lower case
  std::string body;
  Address peer;
  int socket = -1;  // stays open until the response is sent

  // The values of a repeated header are joined with commas. A missing header gives an empty string.
  [[nodiscard]] std::string header(std::string_view name) const;
  // The decoded query parameters, in order.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> parameters() const;
  // Whether the client has closed the connection.
  [[nodiscard]] bool is_client_gone() const;
};

struct HttpResponse {
  unsigned status = 200;
  std::string body{};
  std::string_view type = "application/json";
  HttpHeaders headers{};

  // The body is {"error": REASON, "hint": HINT}.
  static HttpResponse error(unsigned status, std::string_view reason, std::string_view hint = {});
  // A 503 response with a Retry-After header.
  static HttpResponse busy(std::string_view reason);
};

// Sends the response. Call it once, from any thread, while the server exists.
using Respond = std::move_only_function<void(HttpResponse)>;
// A handler runs on the server's only thread, so it must pass slow work to another thread. If it throws,
// the response is 500.
using HttpHandler = std::function<void(HttpRequest, Respond)>;
// Sees a response that the server makes itself, such as 413, and as much of the request's head as it has
// read.
using HttpRefusalHook = std::function<void(const HttpRequest&, HttpResponse&)>;
// Sees a request's head before its body is read. Returns the size that the body may have, in place of
// HttpLimits::body, or else a refusal.
using HttpAdmission = std::function<std::expected<size_t, HttpResponse>(const HttpRequest&)>;

struct Endpoint {
  Address address;
  uint16_t port = 0;  // 0 means any free port

  // Accepts "127.0.0.1:8080", "[::]:8080" and "localhost:8080". A port without a host means loopback.
  static Endpoint parse(std::string_view text);
  [[nodiscard]] bool is_loopback() const;
  [[nodiscard]] std::string to_string() const;
};

struct HttpLimits {
  size_t body = size_t{1} << 20;
  size_t buffered = size_t{64} << 20;  // the total body size of all pending requests
  std::chrono::milliseconds timeout = std::chrono::seconds(30);  // for one request, and for idle time
};

// An HTTP/1.1 server with keep-alive. It runs on its own thread.
class HttpServer {
 public:
  explicit HttpServer(HttpLimits limits);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  // Returns the endpoint with the port that was bound.
  Endpoint listen(const Endpoint& endpoint, HttpHandler handler, HttpRefusalHook on_refusal = nullptr,
                  HttpAdmission admit = nullptr);
  // Stops accepting requests, and waits until the handlers have responded to the pending ones.
  void stop();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace logsmelt::net
