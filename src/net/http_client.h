#pragma once

#include <chrono>
#include <expected>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/file.h"

namespace logsmelt::net {

// An HTTP and HTTPS client. It keeps its connections open, follows no redirect, and is not thread-safe.
class HttpClient {
 public:
  struct Request {
    std::string method = "GET";
    std::string url;
    std::vector<std::string> headers{};  // "Name: value"
    std::string_view body{};
    const File* file = nullptr;             // sent in place of `body`
    size_t max_answer = size_t{1} << 20;    // a longer body is a failure
    std::chrono::seconds timeout{30};       // to connect, and for a transfer that has stalled
    std::function<bool()> should_cancel{};  // polled about once a second, or more often
  };

  struct Response {
    int status = 0;
    std::string body{};
    std::string location{};  // of a redirect
    std::chrono::seconds retry_after{};
  };

  HttpClient();

  // The error says why no whole answer came. It does not contain the URL's path, which may be a secret.
  std::expected<Response, std::string> send(const Request& request);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

// Must come before any other use of libcurl. Later calls do nothing.
void initialize_curl();

}  // namespace logsmelt::net
