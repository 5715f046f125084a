#pragma once

#include <chrono>
#include <thread>

#include "sources/receive/settings.h"
#include "sources/receive/syslog_inbox.h"
#include "sources/receive/syslog_sockets.h"

namespace logsmelt::sources {

// Reads syslog from UDP and TCP on a thread of its own, into an inbox. While the inbox is full, TCP is not
// read, so its senders wait, and datagrams are dropped.
class SyslogServer {
 public:
  // The arguments must outlive it.
  SyslogServer(const ReceiveSettings& settings, SyslogInbox& inbox, net::Metrics& metrics);

  [[nodiscard]] std::vector<net::Endpoint> endpoints() const;
  // Reads what has arrived, for two seconds at most, and closes the connections.
  void stop() { thread_ = {}; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Connection {
    Socket socket;
    Address peer;
    SyslogFramer framer;
    Clock::time_point heard_at = Clock::now();
    bool has_ended = false;
  };

  void work(const std::stop_token& stop);
  bool read_ready(std::chrono::milliseconds wait);
  void read_datagrams(const SyslogListener& listener);
  void read_stream(Connection& connection);
  bool accept_connections(const SyslogListener& listener);
  void end(Connection& connection, bool is_closed_by_sender);
  [[nodiscard]] bool allows(Address peer) const;

  const ReceiveSettings& settings_;
  SyslogInbox& inbox_;
  net::Metrics& metrics_;
  size_t max_connections_ = room_for_syslog_connections();
  std::vector<SyslogListener> listeners_;
  std::vector<Connection> connections_;
  size_t first_to_read_ = 0;
  std::vector<char> buffer_;
  SyslogLines lines_;
  std::jthread thread_;
};

}  // namespace logsmelt::sources
