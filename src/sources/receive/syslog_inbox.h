#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "core/ledger.h"
#include "net/http/metrics.h"
#include "sources/http/spool.h"
#include "sources/receive/protocols/syslog_frames.h"

namespace logsmelt::sources {

// Why a syslog message was not stored.
enum class Drop : uint8_t { kernel, spool_full, not_allowed, too_long, incomplete };

// Syslog messages on their way to the spool. A thread of its own writes all that wait at once, and tries
// again for as long as the spool refuses them. It also counts what is dropped. Thread-safe.
class SyslogInbox {
 public:
  SyslogInbox(Spool& spool, net::Metrics& metrics);

  // Takes the lines, and leaves `lines` empty.
  void add(Address sender, SyslogLines& lines);
  // The bytes that wait, apart from those that are being written.
  [[nodiscard]] size_t size() const { return size_; }
  // Writes what is left, or else counts it as dropped.
  void close();

  void drop(Drop reason, uint64_t count);
  // By the name of the reason.
  [[nodiscard]] Ledger::Counts dropped() const;
  static std::string_view explain(std::string_view reason);

 private:
  using BySender = std::map<Address, SyslogLines>;

  void work(const std::stop_token& stop);
  bool write(const BySender& messages);

  Spool& spool_;
  net::Metrics& metrics_;
  mutable std::mutex mutex_;
  std::condition_variable_any arrived_;
  BySender waiting_;
  std::atomic<size_t> size_ = 0;
  Ledger::Counts dropped_;
  std::jthread thread_;
};

}  // namespace logsmelt::sources
