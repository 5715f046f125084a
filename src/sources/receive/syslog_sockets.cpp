#include "sources/receive/syslog_sockets.h"

#include <fmt/format.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/error.h"

namespace logsmelt::sources {
namespace {

bool set_option(const Socket& socket, int level, int name, int value) {
  return setsockopt(socket.descriptor(), level, name, &value, sizeof value) == 0;
}

sockaddr_storage socket_address_of(const net::Endpoint& endpoint) {
  sockaddr_storage storage{};
  if (endpoint.address.is_v4()) {
    auto& v4 = reinterpret_cast<sockaddr_in&>(storage);
    v4.sin_family = AF_INET;
    v4.sin_port = htons(endpoint.port);
    v4.sin_addr.s_addr = htonl(endpoint.address.v4());
  } else {
    auto& v6 = reinterpret_cast<sockaddr_in6&>(storage);
    v6.sin6_family = AF_INET6;
    v6.sin6_port = htons(endpoint.port);
    const Uint128 bits = swap_bytes(endpoint.address.bits());
    std::memcpy(&v6.sin6_addr, &bits, sizeof bits);
  }
  return storage;
}

// Sets the endpoint's port to the one that was bound.
Socket bound_socket(net::Endpoint& endpoint, int type, bool is_v6_only) {
  sockaddr_storage address = socket_address_of(endpoint);
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = endpoint.address.is_v4() ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
  Socket socket(::socket(address.ss_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const bool is_tcp = type == SOCK_STREAM;
  if (socket.descriptor() >= 0 && (!is_tcp || set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1)) &&
      (endpoint.address.is_v4() || set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, is_v6_only ? 1 : 0)) &&
      bind(socket.descriptor(), generic, size) == 0 &&
      (!is_tcp || listen(socket.descriptor(), SOMAXCONN) == 0) &&
      getsockname(socket.descriptor(), generic, &size) == 0) {
    endpoint.port = ntohs(reinterpret_cast<const sockaddr_in&>(address).sin_port);  // IPv6 has it there too
    return socket;
  }
  const int cause = errno;
  const Error error = system_failure(is_tcp ? "listen on TCP" : "listen on UDP", endpoint.to_string());
  if (cause == EACCES) throw error.hint("a port below 1024 needs CAP_NET_BIND_SERVICE; use one such as 5514");
  throw error.hint(cause == EADDRINUSE ? "choose another port; 0 picks a free one" : "");
}

SyslogListener open_listener(net::Endpoint endpoint, bool is_v6_only) {
  Socket tcp = bound_socket(endpoint, SOCK_STREAM, is_v6_only);
  Socket udp = bound_socket(endpoint, SOCK_DGRAM, is_v6_only);
  // Without CAP_NET_ADMIN, net.core.rmem_max limits it.
  constexpr int kReceiveBuffer = 8 << 20;
  if (!set_option(udp, SOL_SOCKET, SO_RCVBUFFORCE, kReceiveBuffer))
    set_option(udp, SOL_SOCKET, SO_RCVBUF, kReceiveBuffer);
  return {.endpoint = endpoint, .tcp = std::move(tcp), .udp = std::move(udp)};
}

}  // namespace

Socket::~Socket() {
  if (descriptor_ >= 0) close(descriptor_);
}

Address address_in(const sockaddr_storage& socket_address) {
  if (socket_address.ss_family == AF_INET) {
    return Address::from_v4(ntohl(reinterpret_cast<const sockaddr_in&>(socket_address).sin_addr.s_addr));
  }
  Uint128 bits = 0;
  std::memcpy(&bits, &reinterpret_cast<const sockaddr_in6&>(socket_address).sin6_addr, sizeof bits);
  return Address(swap_bytes(bits));
}

std::vector<SyslogListener> SyslogListener::open_all(std::span<const net::Endpoint> endpoints) {
  std::vector<SyslogListener> listeners;
  for (const net::Endpoint& endpoint : endpoints) {
    // [::] takes IPv4 too, unless IPv4 has a listener of its own.
    const bool is_v6_only = std::ranges::any_of(endpoints, [&](const net::Endpoint& other) {
      return other.address.is_v4() && other.port == endpoint.port;
    });
    listeners.push_back(open_listener(endpoint, is_v6_only));
  }
  return listeners;
}

std::optional<std::pair<Socket, Address>> SyslogListener::accept() const {
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  Socket socket(
      accept4(tcp.descriptor(), reinterpret_cast<sockaddr*>(&peer), &size, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (socket.descriptor() < 0) return std::nullopt;
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 60);
  set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, 6);
  return std::pair(std::move(socket), address_in(peer));
}

// SO_RXQ_OVFL has the same counter, but shows it only with the next datagram.
uint32_t SyslogListener::take_drops() {
  std::array<uint32_t, SK_MEMINFO_VARS> info{};
  socklen_t size = sizeof info;
  if (getsockopt(udp.descriptor(), SOL_SOCKET, SO_MEMINFO, info.data(), &size) != 0) return 0;
  return info[SK_MEMINFO_DROPS] - std::exchange(counted_drops, info[SK_MEMINFO_DROPS]);
}

// The HTTP server and the lake need up to 4,608 files of their own.
size_t room_for_syslog_connections() {
  constexpr rlim_t kWantedFiles = 8192;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min(files.rlim_max, kWantedFiles));
  setrlimit(RLIMIT_NOFILE, &files);
  return std::max<size_t>(1, std::min(files.rlim_cur, kWantedFiles) / 4);
}

}  // namespace logsmelt::sources
