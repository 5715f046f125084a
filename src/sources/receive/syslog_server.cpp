#include "sources/receive/syslog_server.h"

#include <poll.h>

#include <algorithm>
#include <array>

#include "core/deadline.h"

namespace logsmelt::sources {
namespace {

constexpr net::Metric kSyslogConnections{.name = "syslog_connections", .help = "Open TCP connections"};

constexpr size_t kDatagramsAtOnce = 32;
constexpr size_t kLargestDatagram = size_t{64} << 10;
// TCP stops first, so that a fast connection leaves room for datagrams.
constexpr size_t kInboxForTcp = size_t{8} << 20;
constexpr size_t kInboxForUdp = size_t{16} << 20;

}  // namespace

SyslogServer::SyslogServer(const ReceiveSettings& settings, SyslogInbox& inbox, net::Metrics& metrics)
    : settings_(settings),
      inbox_(inbox),
      metrics_(metrics),
      listeners_(SyslogListener::open_all(settings.syslog)),
      buffer_(kDatagramsAtOnce * kLargestDatagram),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

std::vector<net::Endpoint> SyslogServer::endpoints() const {
  std::vector<net::Endpoint> endpoints;
  endpoints.reserve(listeners_.size());
  for (const SyslogListener& listener : listeners_) endpoints.push_back(listener.endpoint);
  return endpoints;
}

bool SyslogServer::allows(Address peer) const {
  return !settings_.syslog_allow || settings_.syslog_allow->contains(peer);
}

void SyslogServer::work(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  const auto count = [&] {
    for (SyslogListener& listener : listeners_) inbox_.drop(Drop::kernel, listener.take_drops());
    metrics_.set(kSyslogConnections, static_cast<double>(connections_.size()));
  };
  for (Deadline next_count(0ms); !stop.stop_requested(); read_ready(100ms)) {
    if (!next_count.has_passed()) continue;
    count();
    next_count = Deadline(100ms);
  }
  for (const Deadline last(2s); !last.has_passed() && read_ready(20ms);) {
  }
  for (Connection& connection : connections_) end(connection, false);
  connections_.clear();
  count();
}

// False if nothing was waiting.
bool SyslogServer::read_ready(std::chrono::milliseconds wait) {
  constexpr int kPauseMillis = 2;
  const bool is_paused = inbox_.size() >= kInboxForTcp;
  std::vector<pollfd> watched;
  const auto watch = [&](const Socket& socket) {
    watched.push_back({.fd = socket.descriptor(), .events = POLLIN, .revents = 0});
  };
  const size_t count = is_paused ? 0 : connections_.size();
  for (size_t index = 0; index < count; ++index) watch(connections_[index].socket);
  for (const SyslogListener& listener : listeners_) {
    watch(listener.udp);
    if (!is_paused) watch(listener.tcp);
  }
  if (poll(watched.data(), watched.size(), is_paused ? kPauseMillis : static_cast<int>(wait.count())) <= 0) {
    return is_paused;
  }

  // The next round begins where this one has to stop, so no connection is starved.
  for (size_t turn = 0; turn < count && inbox_.size() < kInboxForTcp; ++turn) {
    first_to_read_ = (first_to_read_ + 1) % count;
    if (watched[first_to_read_].revents != 0) read_stream(connections_[first_to_read_]);
  }
  std::erase_if(connections_, [](const Connection& connection) { return connection.has_ended; });
  size_t next = count;
  for (const SyslogListener& listener : listeners_) {
    if (watched[next++].revents != 0) read_datagrams(listener);
    // If there is no free descriptor, the listener stays ready.
    if (!is_paused && watched[next++].revents != 0 && !accept_connections(listener))
      poll(nullptr, 0, kPauseMillis);
  }
  return true;
}

void SyslogServer::read_datagrams(const SyslogListener& listener) {
  constexpr size_t kMostCalls = 32;  // before the other sockets get their turn
  std::array<mmsghdr, kDatagramsAtOnce> messages{};
  std::array<iovec, kDatagramsAtOnce> places{};
  std::array<sockaddr_storage, kDatagramsAtOnce> peers{};
  size_t count = kDatagramsAtOnce;
  for (size_t call = 0; call < kMostCalls && count == kDatagramsAtOnce; ++call) {
    for (size_t index = 0; index < kDatagramsAtOnce; ++index) {
      places[index] = {.iov_base = &buffer_[index * kLargestDatagram], .iov_len = kLargestDatagram};
      msghdr& header = messages[index].msg_hdr;
      header.msg_name = &peers[index];
      header.msg_namelen = sizeof(sockaddr_storage);
      header.msg_iov = &places[index];
      header.msg_iovlen = 1;
    }
    count = static_cast<size_t>(
        std::max(0, recvmmsg(listener.udp.descriptor(), messages.data(), kDatagramsAtOnce, 0, nullptr)));
    for (size_t index = 0; index < count; ++index) {
      const Address peer = address_in(peers[index]);
      if (!allows(peer)) {
        inbox_.drop(Drop::not_allowed, 1);
      } else if (messages[index].msg_len > settings_.max_message) {
        inbox_.drop(Drop::too_long, 1);
      } else if (inbox_.size() >= kInboxForUdp) {
        inbox_.drop(Drop::spool_full, 1);
      } else {
        lines_.add({&buffer_[index * kLargestDatagram], messages[index].msg_len});
      }
      if (index + 1 == count || address_in(peers[index + 1]) != peer) inbox_.add(peer, lines_);
    }
  }
}

void SyslogServer::read_stream(Connection& connection) {
  constexpr size_t kReadSize = size_t{256} << 10;
  const ssize_t size = recv(connection.socket.descriptor(), buffer_.data(), kReadSize, 0);
  if (size > 0) {
    connection.heard_at = Clock::now();
    inbox_.drop(Drop::too_long, connection.framer.add({buffer_.data(), static_cast<size_t>(size)}, lines_));
    inbox_.add(connection.peer, lines_);
  } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
    end(connection, size == 0);
  }
}

void SyslogServer::end(Connection& connection, bool is_closed_by_sender) {
  if (!connection.framer.finish(is_closed_by_sender, lines_)) inbox_.drop(Drop::incomplete, 1);
  inbox_.add(connection.peer, lines_);
  connection.has_ended = true;
}

// An idle connection is closed only to make room, because its sender would lose the next message that it
// writes. Returns whether any connection was accepted.
bool SyslogServer::accept_connections(const SyslogListener& listener) {
  constexpr size_t kMostAtOnce = 16;
  for (size_t count = 0; count < kMostAtOnce; ++count) {
    auto accepted = listener.accept();
    if (!accepted) return count > 0;
    auto& [socket, peer] = *accepted;
    if (!allows(peer)) {
      inbox_.drop(Drop::not_allowed, 1);
      continue;
    }
    if (connections_.size() >= max_connections_) {
      const auto quietest = std::ranges::min_element(connections_, {}, &Connection::heard_at);
      read_stream(*quietest);
      end(*quietest, false);
      connections_.erase(quietest);
    }
    connections_.push_back(
        {.socket = std::move(socket), .peer = peer, .framer = SyslogFramer(settings_.max_message)});
  }
  return true;
}

}  // namespace logsmelt::sources
