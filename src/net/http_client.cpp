#include "net/http_client.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <array>

#include "core/error.h"
#include "core/text.h"
#include "net/tls.h"

namespace logsmelt::net {
namespace {

// What libcurl's callbacks share. No exception may pass through libcurl.
struct Transfer {
  const HttpClient::Request& request;
  std::string answer{};
  uint64_t sent = 0;
  std::string problem{};

  static size_t receive(const char* bytes, size_t /*one*/, size_t size, Transfer* self) {
    if (self->answer.size() + size > self->request.max_answer) {
      self->problem = "the answer is longer than " + format_size(self->request.max_answer);
      return CURL_WRITEFUNC_ERROR;
    }
    self->answer.append(bytes, size);
    return size;
  }

  static size_t send(char* into, size_t /*one*/, size_t size, Transfer* self) {
    try {
      const HttpClient::Request& request = self->request;
      const size_t count = request.file != nullptr ? request.file->read_at(self->sent, {into, size})
                                                   : request.body.copy(into, size, self->sent);
      self->sent += count;
      return count;
    } catch (const Error& error) {
      self->problem = error.what();
      return CURL_READFUNC_ABORT;
    }
  }

  // libcurl sends the body again if a connection that it reused turns out to be closed.
  static int seek(Transfer* self, curl_off_t offset, int /*origin*/) {
    self->sent = static_cast<uint64_t>(offset);
    return CURL_SEEKFUNC_OK;
  }

  static int poll(Transfer* self, curl_off_t /*unused*/, curl_off_t /*unused*/, curl_off_t /*unused*/,
                  curl_off_t /*unused*/) {
    return self->request.should_cancel && self->request.should_cancel() ? 1 : 0;
  }
};

void set_callbacks(CURL* curl, Transfer& transfer) {
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Transfer::receive);
  curl_easy_setopt(curl, CURLOPT_READFUNCTION, Transfer::send);
  curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, Transfer::seek);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, Transfer::poll);
  for (const CURLoption data :
       {CURLOPT_WRITEDATA, CURLOPT_READDATA, CURLOPT_SEEKDATA, CURLOPT_XFERINFODATA}) {
    curl_easy_setopt(curl, data, &transfer);
  }
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
}

void set_request(CURL* curl, const HttpClient::Request& request) {
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  if (request.method == "POST" || request.method == "PUT") {
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE,
                     request.file != nullptr ? request.file->status().st_size : std::ssize(request.body));
  }
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "logsmelt");
  curl_easy_setopt(curl, CURLOPT_CAINFO, trusted_ca_file().c_str());
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, request.timeout.count());
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, request.timeout.count());
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 16L);
}

}  // namespace

void initialize_curl() {
  static const CURLcode kResult = curl_global_init(CURL_GLOBAL_ALL);
  if (kResult != CURLE_OK) {
    throw failure(fmt::format("cannot start libcurl: {}", curl_easy_strerror(kResult)));
  }
}

HttpClient::HttpClient() : handle_(nullptr, curl_easy_cleanup) {
  initialize_curl();
  handle_.reset(curl_easy_init());
  if (!handle_) throw failure("cannot start libcurl");
}

std::expected<HttpClient::Response, std::string> HttpClient::send(const Request& request) {
  CURL* curl = handle_.get();
  // Some servers never answer `Expect: 100-continue`.
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(curl_slist_append(nullptr, "Expect:"),
                                                                   curl_slist_free_all);
  for (const std::string& header : request.headers) curl_slist_append(headers.get(), header.c_str());
  Transfer transfer{.request = request};
  std::array<char, CURL_ERROR_SIZE> detail{};
  set_request(curl, request);
  set_callbacks(curl, transfer);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail.data());

  const CURLcode result = curl_easy_perform(curl);
  long status = 0;
  const char* location = nullptr;
  curl_off_t retry_after = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
  Response response{.status = static_cast<int>(status),
                    .body = std::move(transfer.answer),
                    .location = location != nullptr ? location : "",
                    .retry_after = std::chrono::seconds(retry_after)};
  curl_easy_reset(curl);
  if (result == CURLE_OK) return response;
  if (!transfer.problem.empty()) return std::unexpected(transfer.problem);
  return std::unexpected(detail.front() != '\0' ? detail.data() : curl_easy_strerror(result));
}

}  // namespace logsmelt::net
