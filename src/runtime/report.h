#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/ledger.h"

namespace logsmelt::runtime {

// What happened to one input.
struct InputReport {
  enum class Status : uint8_t { read, already_stored, copy, passed_over, failed };

  std::string name{};
  Status status = Status::read;
  std::string note{};    // why it was passed over or failed, or which log has its lines
  std::string format{};  // the one chosen for it
  Ledger ledger{};
  uint64_t pending_bytes = 0;
};

struct RunReport {
  std::vector<InputReport> inputs;
  Ledger ledger;  // of everything that was committed
  uint64_t pending_bytes = 0;
  uint64_t verdicts = 0;
  Ledger::Counts dropped{};  // syslog messages that were never read, by reason
  bool was_stopped = false;  // by a failure that was not the fault of one input

  // The runner has already added its ledger.
  void add(InputReport input) {
    pending_bytes += input.pending_bytes;
    inputs.push_back(std::move(input));
  }

  [[nodiscard]] size_t count(InputReport::Status status) const {
    return static_cast<size_t>(std::ranges::count(inputs, status, &InputReport::status));
  }
};

// Tells the user how a run is going. Any thread may call it.
class Reporter {
 public:
  virtual ~Reporter() = default;

  // In bytes as stored. `total` is 0 if an input has no known size.
  virtual void progress(uint64_t done, uint64_t total) = 0;
  // The ledger so far, after each commit of a stream.
  virtual void totals(const Ledger& ledger) = 0;
  virtual void finished(const InputReport& input) = 0;
  virtual void failed(const Error& error) = 0;
  virtual void note(std::string_view text) = 0;
  virtual void warn(std::string_view text) = 0;
};

}  // namespace logsmelt::runtime
