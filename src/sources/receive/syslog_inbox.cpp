#include "sources/receive/syslog_inbox.h"

#include <algorithm>
#include <array>
#include <future>
#include <utility>

#include "sources/receive/sender.h"

namespace logsmelt::sources {
namespace {

constexpr net::Metric kSyslogMessages{.name = "syslog_messages_total",
                                      .help = "Syslog messages that are on disk"};
constexpr net::Metric kSyslogDropped{
    .name = "syslog_dropped_total", .help = "Syslog messages that were dropped", .label = "reason"};

struct DropText {
  std::string_view name;
  std::string_view explanation;
};

// In the order of Drop.
constexpr std::array kDropTexts{
    DropText{.name = "kernel",
             .explanation = "they came faster than they were read; raise net.core.rmem_max, or use TCP"},
    DropText{.name = "spool_full", .explanation = "the spool is full, or its disk is slow or failing"},
    DropText{.name = "not_allowed", .explanation = "their sender is not in --syslog-allow"},
    DropText{.name = "too_long", .explanation = "they are over receive.max_message"},
    DropText{.name = "incomplete", .explanation = "a connection ended in the middle of one"},
};

}  // namespace

SyslogInbox::SyslogInbox(Spool& spool, net::Metrics& metrics)
    : spool_(spool), metrics_(metrics), thread_([this](const std::stop_token& stop) { work(stop); }) {
  metrics_.add(kSyslogMessages, 0);
  for (const DropText& reason : kDropTexts) metrics_.add(kSyslogDropped, 0, reason.name);
}

void SyslogInbox::add(Address sender, SyslogLines& lines) {
  if (lines.count == 0) return;
  {
    const std::scoped_lock lock(mutex_);
    SyslogLines& all = waiting_[sender];
    all.text += lines.text;
    all.count += std::exchange(lines.count, 0);
    size_ += lines.text.size();
  }
  lines.text.clear();
  arrived_.notify_one();
}

void SyslogInbox::close() {
  thread_ = {};
}

void SyslogInbox::work(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  for (std::unique_lock lock(mutex_); arrived_.wait(lock, stop, [&] { return !waiting_.empty(); });
       lock.lock()) {
    const BySender messages = std::exchange(waiting_, {});
    size_ = 0;
    lock.unlock();
    // Nobody waits for an answer, so a trickle need not keep the disk syncing.
    const auto next_write = std::chrono::steady_clock::now() + 20ms;
    uint64_t count = 0;
    for (const auto& [sender, lines] : messages) count += lines.count;
    for (bool is_last_try = stop.stop_requested();; is_last_try = stop.stop_requested()) {
      if (write(messages)) {
        metrics_.add(kSyslogMessages, static_cast<double>(count));
        break;
      }
      if (is_last_try) {
        drop(Drop::spool_full, count);
        break;
      }
      std::this_thread::sleep_for(200ms);
    }
    std::this_thread::sleep_until(next_write);
  }
}

bool SyslogInbox::write(const BySender& messages) {
  std::vector<Upload> uploads;
  for (const auto& [sender, lines] : messages) {
    uploads.push_back(SentLines{.sender = sender.to_string(), .lines = lines.text}.as_upload());
  }
  std::promise<Spool::Outcome> promise;
  std::future<Spool::Outcome> outcome = promise.get_future();
  spool_.add(std::move(uploads),
             [done = std::move(promise)](Spool::Outcome how) mutable { done.set_value(how); });
  return outcome.get() == Spool::Outcome::stored;
}

void SyslogInbox::drop(Drop reason, uint64_t count) {
  if (count == 0) return;
  const std::string_view name = kDropTexts[std::to_underlying(reason)].name;
  metrics_.add(kSyslogDropped, static_cast<double>(count), name);
  const std::scoped_lock lock(mutex_);
  dropped_[std::string(name)] += count;
}

Ledger::Counts SyslogInbox::dropped() const {
  const std::scoped_lock lock(mutex_);
  return dropped_;
}

std::string_view SyslogInbox::explain(std::string_view reason) {
  return std::ranges::find(kDropTexts, reason, &DropText::name)->explanation;
}

}  // namespace logsmelt::sources
