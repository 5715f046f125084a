#pragma once

#include "alerts/webhook/webhook.h"
#include "core/time.h"

namespace logsmelt::alerts {

// An [[alert]] section.
struct Alert {
  enum class Condition : uint8_t {
    server_errors,
    p95,
    traffic_gone,
    source_quiet,
    rejects,
    new_crawler,
    new_crash,
    sql,
  };

  std::string name{};
  Condition condition = Condition::sql;
  std::string sql{};
  std::string table{};
  std::string where{};
  std::string logs{};  // a glob for the names of logs
  std::vector<std::string> by{};
  double above = 0;   // in percent; for p95, in milliseconds
  int64_t below = 1;  // requests
  int64_t min_requests = 20;
  Millis window = 0;
  Millis delay = 0;
  Millis fire_after = 0;  // the key `for`
  Millis resolve_after = 0;
  Millis every = 0;
  Millis timeout = 15'000;
  std::vector<std::string> notify{};
  std::string note{};
  Location place{};

  // As in the key `when`.
  [[nodiscard]] std::string_view condition_name() const;
  // It counts records as they are read, and needs no query.
  [[nodiscard]] bool reads_ledger() const;
  // It tells of each new thing once, and is never resolved.
  [[nodiscard]] bool announces() const {
    return condition == Condition::new_crawler || condition == Condition::new_crash;
  }
  [[nodiscard]] bool watches_silence() const {
    return condition == Condition::traffic_gone || condition == Condition::source_quiet;
  }
  // Part of the requests is enough to show errors, but not to show that something is missing.
  [[nodiscard]] bool needs_all_records() const {
    return watches_silence() || reads_ledger() || condition == Condition::sql;
  }
};

struct AlertSettings {
  std::vector<Alert> alerts;
  std::vector<Webhook> webhooks;

  // `settings` is the whole pipeline file.
  static AlertSettings compile(const config::Setting& settings);
};

}  // namespace logsmelt::alerts
