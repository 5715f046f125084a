#include "net/http/server.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <list>
#include <optional>
#include <set>
#include <thread>

#include "core/error.h"
#include "core/text.h"
#include "core/unicode.h"

namespace logsmelt::net {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr unsigned kHttpVersion = 11;
constexpr uint32_t kMaxHeaderSize = 16 << 10;

class Connection;

// The state that all connections share. Only the server's thread uses it.
struct SharedState {
  HttpLimits limits;
  std::set<Connection*> connections{};
  size_t buffered = 0;
  bool is_stopping = false;
  std::string date{};  // for the Date header; it is renewed when the deadlines are checked
};

// The limit leaves some file descriptors free for the lake's files.
size_t max_connections() {
  constexpr rlim_t kMaxConnections = 4096;
  constexpr rlim_t kReservedFiles = 512;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min(files.rlim_max, kMaxConnections + kReservedFiles));
  setrlimit(RLIMIT_NOFILE, &files);
  return std::min(kMaxConnections, files.rlim_cur - std::min(kReservedFiles, files.rlim_cur / 2));
}

using Parser = http::request_parser<http::string_body>;

// Removes "http://HOST" from the target of a request in absolute form, and returns the host.
std::optional<std::string_view> take_authority(std::string_view& target) {
  const size_t colon = target.starts_with('/') ? std::string_view::npos : target.find("://");
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string scheme = lower_case(target.substr(0, colon));
  if (scheme != "http" && scheme != "https") return std::nullopt;
  target.remove_prefix(colon + 3);
  const std::string_view authority = target.substr(0, target.find_first_of("/?"));
  target.remove_prefix(authority.size());
  return authority;
}

// All but the body and the client.
HttpRequest head_of(const Parser::value_type& message) {
  std::string_view target = message.target();
  const auto authority = take_authority(target);
  const size_t query_start = std::min(target.find('?'), target.size());
  HttpRequest request{.method = message.method_string(),
                      .path = std::string(query_start == 0 ? "/" : target.substr(0, query_start)),
                      .query = std::string(without_prefix(target.substr(query_start), "?")),
                      .headers = {},
                      .body = {},
                      .peer = {}};
  request.headers.reserve(8);
  // The target's host takes the place of the Host header (RFC 9112, section 3.2.2).
  if (authority) request.headers.emplace_back("host", *authority);
  for (const auto& field : message) {
    if (authority && field.name() == http::field::host) continue;
    request.headers.emplace_back(lower_case(field.name_string()), field.value());
  }
  return request;
}

// Beast's serializer allocates for every header, which is a large part of the cost of a small response.
void write_head(const HttpResponse& response, std::string_view date, bool keep_alive, std::string& head) {
  head.clear();
  fmt::format_to(std::back_inserter(head),
                 "HTTP/1.1 {} {}\r\nDate: {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n"
                 "X-Content-Type-Options: nosniff\r\nConnection: {}\r\n",
                 response.status,
                 std::string_view(http::obsolete_reason(static_cast<http::status>(response.status))), date,
                 response.type, response.body.size(), keep_alive ? "keep-alive" : "close");
  for (const auto& [name, value] : response.headers) {
    head.append(name).append(": ").append(value).append("\r\n");
  }
  head += "\r\n";
}

struct Handlers {
  HttpHandler request;
  HttpRefusalHook refusal;
  HttpAdmission admission;
};

void report(const std::exception& error) {
  fmt::print(stderr, "warning: an HTTP request failed: {}\n", printable(error.what()));
}

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, Address peer, const Handlers& handlers, SharedState& shared)
      : socket_(std::move(socket)), peer_(peer), handlers_(handlers), shared_(shared) {
    shared_.connections.insert(this);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() {
    set_buffered(0);
    shared_.connections.erase(this);
  }

  void read_request() {
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(kMaxHeaderSize);
    body_limit_ = handlers_.admission ? SIZE_MAX : shared_.limits.body;
    parser_->body_limit(body_limit_);
    has_header_ = false;
    is_responding_ = false;
    deadline_ = Clock::now() + shared_.limits.timeout;
    if (!shared_.is_stopping) read_more();
  }

  // The server checks deadlines periodically, which is much cheaper than a timer for each read.
  void close_if_expired(Clock::time_point now) {
    error_code ignored;
    if (now > deadline_ || (shared_.is_stopping && !is_responding_)) std::ignore = socket_.close(ignored);
  }

 private:
  void read_more() {
    http::async_read_some(socket_, buffer_, *parser_,
                          [self = shared_from_this()](error_code error, size_t) { self->on_read(error); });
  }

  void on_read(error_code error) {
    if (error) {
      on_failure(error);
      return;
    }
    if (!has_header_ && handlers_.admission && !admit()) return;
    set_buffered(parser_->get().body().size());
    // An HTTP/1.0 client would take an interim response for the final one.
    const bool expects_continue = !std::exchange(has_header_, true) &&
                                  parser_->get().version() >= kHttpVersion &&
                                  parser_->get().contains(http::field::expect);
    if (shared_.buffered > shared_.limits.buffered && buffered_ > 0) {
      reject(HttpResponse::busy("too many requests are in progress"));
    } else if (parser_->is_done()) {
      handle();
    } else if (expects_continue) {
      head_ = "HTTP/1.1 100 Continue\r\n\r\n";
      send(&Connection::read_more);
    } else {
      parser_->eager(true);
      // Beast reads only as much as the buffer can hold. Without this, it reads 512 bytes at a time.
      buffer_.reserve(std::min<size_t>(parser_->content_length_remaining().value_or(0), kMaxHeaderSize));
      read_more();
    }
  }

  // False if the request has been refused.
  bool admit() {
    HttpRequest& head = admitted_.emplace(head_of(parser_->get()));
    head.peer = peer_;
    auto limit = handlers_.admission(head);
    if (!limit) {
      reject(std::move(limit.error()));
      return false;
    }
    body_limit_ = *limit;
    parser_->body_limit(body_limit_);
    if (parser_->content_length().value_or(0) <= body_limit_) return true;
    on_failure(http::error::body_limit);
    return false;
  }

  void on_failure(error_code error) {
    if (error == http::error::body_limit) {
      reject(HttpResponse::error(413, fmt::format("the body is over {}", format_size(body_limit_))));
    } else if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      reject(HttpResponse::error(431, fmt::format("the headers are over {}", format_size(kMaxHeaderSize))));
    } else if (error.category() == make_error_code(http::error::bad_method).category() &&
               error != http::error::end_of_stream && error != http::error::partial_message) {
      reject(HttpResponse::error(400, "the request is not valid HTTP: " + error.message()));
    }
  }

  void handle() try {
    HttpRequest request = admitted_ ? std::move(*admitted_) : head_of(parser_->get());
    request.body = std::move(parser_->get().body());
    request.peer = peer_;
    request.socket = socket_.native_handle();
    is_responding_ = true;
    deadline_ = Clock::time_point::max();
    handlers_.request(std::move(request), [self = shared_from_this(),
                                           work = asio::make_work_guard(socket_.get_executor())](
                                              HttpResponse response) mutable {
      // The connection must be destroyed on the server's thread, so this thread keeps no reference to it.
      asio::post(work.get_executor(), [connection = std::move(self), reply = std::move(response)] mutable {
        // There is no parser if the handler threw, and so has been answered for.
        if (connection->parser_) connection->reply(std::move(reply), connection->parser_->keep_alive());
      });
      work.reset();
    });
  } catch (const std::exception& error) {
    report(error);
    reject(HttpResponse::error(500, "the server failed; its log says why"));
  }

  void reject(HttpResponse response) {
    if (handlers_.refusal) handlers_.refusal(head_of(parser_->get()), response);
    reply(std::move(response), false);
  }

  void reply(HttpResponse response, bool keep_alive) {
    keep_alive = keep_alive && !shared_.is_stopping;
    write_head(response, shared_.date, keep_alive, head_);
    if (parser_->get().method() != http::verb::head) body_ = std::move(response.body);
    parser_ = nullptr;
    set_buffered(0);
    deadline_ = Clock::now() + shared_.limits.timeout;
    send(keep_alive ? &Connection::read_request : &Connection::linger);
  }

  void send(void (Connection::*then)()) {
    const std::array buffers{asio::buffer(head_), asio::buffer(body_)};
    asio::async_write(socket_, buffers, [self = shared_from_this(), then](error_code error, size_t) {
      std::string().swap(self->body_);
      if (!error) (*self.*then)();
    });
  }

  // Closing a socket with unread input resets the connection, and the client may then lose the response.
  void linger() {
    error_code ignored;
    std::ignore = socket_.shutdown(tcp::socket::shutdown_send, ignored);
    is_responding_ = false;
    deadline_ = std::min(deadline_, Clock::now() + 5s);
    drain();
  }

  void drain() {
    buffer_.clear();
    socket_.async_read_some(buffer_.prepare(kMaxHeaderSize),
                            [self = shared_from_this()](error_code error, size_t) {
                              if (!error) self->drain();
                            });
  }

  void set_buffered(size_t bytes) { shared_.buffered += bytes - std::exchange(buffered_, bytes); }

  tcp::socket socket_;
  Address peer_;
  const Handlers& handlers_;
  SharedState& shared_;
  boost::beast::flat_buffer buffer_{size_t{2} * kMaxHeaderSize};
  std::unique_ptr<Parser> parser_;
  std::optional<HttpRequest> admitted_;  // the head of the request that is being read
  std::string head_;                     // of the response that is being sent
  std::string body_;
  Clock::time_point deadline_;
  size_t body_limit_ = 0;
  size_t buffered_ = 0;
  bool has_header_ = false;
  bool is_responding_ = false;
};

}  // namespace

class HttpServer::Loop {
 public:
  explicit Loop(HttpLimits limits) : shared_{.limits = limits} {
    check_deadlines();
    thread_ = std::jthread([this] { run(); });
  }

  Endpoint listen(Endpoint endpoint, Handlers handlers) try {
    tcp::acceptor acceptor(context_, {asio::ip::make_address(endpoint.address.to_string()), endpoint.port});
    endpoint.port = acceptor.local_endpoint().port();
    asio::post(context_, [this, listener = Listener{.acceptor = std::move(acceptor),
                                                    .handlers = std::move(handlers)}] mutable {
      accept(listeners_.emplace_back(std::move(listener)));
    });
    return endpoint;
  } catch (const boost::system::system_error& error) {
    throw failure(fmt::format("cannot listen on {}: {}", endpoint.to_string(), error.code().message()))
        .hint(error.code() == asio::error::address_in_use ? "choose another port; 0 picks a free one" : "");
  }

  void stop() {
    if (!thread_.joinable()) return;
    asio::post(context_, [this] {
      shared_.is_stopping = true;
      for (Listener& listener : listeners_) listener.acceptor.close();
    });
    thread_.join();
  }

 private:
  struct Listener {
    tcp::acceptor acceptor;
    Handlers handlers;
    bool is_accepting = false;
  };

  // An exception, such as for a lack of memory, closes only the connection that it came from.
  void run() {
    while (!context_.stopped()) {
      try {
        context_.run();
      } catch (const std::exception& error) {
        report(error);
      }
    }
  }

  // At the connection limit, or with no free descriptors, new clients wait in the kernel's backlog.
  void accept(Listener& listener) {
    if (listener.is_accepting || shared_.is_stopping || shared_.connections.size() >= max_connections_) {
      return;
    }
    listener.is_accepting = true;
    listener.acceptor.async_accept([this, &listener](error_code error, tcp::socket socket) {
      listener.is_accepting = false;
      if (error) return;
      std::ignore = socket.set_option(tcp::no_delay(true), error);
      const auto peer = Address::parse_endpoint(socket.remote_endpoint(error).address().to_string());
      if (peer && !error) {
        std::make_shared<Connection>(std::move(socket), *peer, listener.handlers, shared_)->read_request();
      }
      accept(listener);
    });
  }

  void check_deadlines() {
    if (shared_.is_stopping && shared_.connections.empty()) return;
    timer_.expires_after(100ms);
    timer_.async_wait([this](error_code) { check_deadlines(); });
    const auto now = Clock::now();
    for (Connection* connection : shared_.connections) connection->close_if_expired(now);
    for (Listener& listener : listeners_) accept(listener);
    shared_.date = fmt::format("{:%a, %d %b %Y %T} GMT",
                               std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
  }

  SharedState shared_;
  size_t max_connections_ = max_connections();
  asio::io_context context_{1};
  asio::steady_timer timer_{context_};
  std::list<Listener> listeners_;
  std::jthread thread_;
};

HttpServer::HttpServer(HttpLimits limits) : loop_(std::make_unique<Loop>(limits)) {}

HttpServer::~HttpServer() {  // NOLINT(bugprone-exception-escape): only if memory runs out
  stop();
}

Endpoint HttpServer::listen(const Endpoint& endpoint, HttpHandler handler, HttpRefusalHook on_refusal,
                            HttpAdmission admit) {
  return loop_->listen(
      endpoint,
      {.request = std::move(handler), .refusal = std::move(on_refusal), .admission = std::move(admit)});
}

void HttpServer::stop() {
  loop_->stop();
}

}  // namespace logsmelt::net
