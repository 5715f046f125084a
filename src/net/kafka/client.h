#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/error.h"
#include "core/retry_policy.h"

struct rd_kafka_s;
struct rd_kafka_conf_s;

namespace logsmelt::net::kafka {

using Properties = std::map<std::string, std::string>;

// The value that the user has given a property, with its variables replaced. Empty if there is none.
std::string text_property(const Properties& properties, const std::string& name);
std::optional<int64_t> number_property(const Properties& properties, const std::string& name);

struct Partition {
  std::string topic;
  int32_t number = 0;

  [[nodiscard]] std::string name() const { return topic + "/" + std::to_string(number); }
  auto operator<=>(const Partition&) const = default;
};

// The next offset to read in a partition.
struct Offset {
  int64_t offset = 0;
  std::string metadata{};  // the group stores it with the offset

  bool operator==(const Offset&) const = default;
};
using Offsets = std::map<Partition, Offset>;

// The work since the last commit must be done again, but a retry with new clients may succeed.
class Outage : public Error {
 public:
  explicit Outage(std::string message) : Error(Kind::failure, std::move(message)) {}
};

struct Connection {
  std::string brokers;
  Properties properties;  // set by the user; ${NAME} in a value is an environment variable
  RetryPolicy retry_policy;
};

// What consumers and producers share: librdkafka's handle, its settings, and waiting.
class Client {
 public:
  // One wait for the brokers. It warns the user if it takes long.
  class Wait {
   public:
    Wait(Client& client, std::string purpose) : client_(client), purpose_(std::move(purpose)) {}

    // Call after a failed attempt, with the reason if known. Throws if there must be no more attempts.
    void check(std::string_view why = {});
    void end();

   private:
    using Clock = std::chrono::steady_clock;

    Client& client_;
    std::string purpose_;
    Clock::time_point began_ = Clock::now();
    std::optional<Clock::time_point> stopping_since_;
    bool has_warned_ = false;
  };

  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  // Waits for the brokers.
  std::string cluster_id();

 protected:
  enum class Role : uint8_t { consumer, producer };
  static constexpr int kTryMillis = 1000;

  explicit Client(Connection connection) : connection_(std::move(connection)) {}
  ~Client();

  // The user's properties override `defaults`, and must not change `fixed`. Callbacks receive this object.
  void open(Role role, const Properties& defaults, const Properties& fixed,
            const std::function<void(rd_kafka_conf_s*)>& add_callbacks);
  void close();

  [[nodiscard]] rd_kafka_s* handle() const { return handle_; }
  [[nodiscard]] const Properties& properties() const { return connection_.properties; }
  [[nodiscard]] bool has_no_timeout() const { return !connection_.retry_policy.longest; }
  // Runs the callbacks that are due.
  void serve(int wait_millis = 0);
  bool take_all_down() { return all_down_.exchange(false); }
  // Throws Error if `code` is a permanent error, and Outage otherwise.
  [[noreturn]] void fail(int code, std::string_view purpose, std::string_view detail = {}) const;
  // Repeats `attempt`, which returns librdkafka's error code, until it succeeds or fails permanently.
  void retry(const std::string& purpose, const std::function<int()>& attempt);

 private:
  void note_error(int code, std::string_view reason);

  Connection connection_;
  rd_kafka_s* handle_ = nullptr;
  std::atomic<bool> has_answered_ = false;
  std::atomic<bool> all_down_ = false;
  std::mutex mutex_;  // guards what follows
  std::string last_error_;
  bool is_login_refused_ = false;
};

}  // namespace logsmelt::net::kafka
