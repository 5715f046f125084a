#pragma once

#include <sys/socket.h>

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "net/http/server.h"

namespace logsmelt::sources {

// An open socket, which never blocks.
class Socket {
 public:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Socket();

  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

Address address_in(const sockaddr_storage& socket_address);

// The same address and port, over TCP and UDP.
struct SyslogListener {
  net::Endpoint endpoint;  // with the port that was bound
  Socket tcp;
  Socket udp;
  uint32_t counted_drops = 0;

  static std::vector<SyslogListener> open_all(std::span<const net::Endpoint> endpoints);

  // The kernel probes the connection while it is idle, so one whose peer has vanished fails in two minutes.
  [[nodiscard]] std::optional<std::pair<Socket, Address>> accept() const;
  // The datagrams that the kernel has dropped since the last call.
  uint32_t take_drops();
};

// Raises the limit on open files, if it can, and returns how many connections fit in it.
size_t room_for_syslog_connections();

}  // namespace logsmelt::sources
