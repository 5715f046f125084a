#pragma once

#include <span>

#include "detect/scoring/policy.h"
#include "detect/scoring/request.h"
#include "detect/scoring/resource_reader.h"
#include "detect/scoring/selector.h"

namespace logsmelt::detect {

// Converts rows from an engine or from the lake to requests. Each series of batches needs its own instance.
class RequestReader {
 public:
  // `rows` has at least the policy's columns.
  RequestReader(const Policy& policy, const Schema& rows);

  // Skips rows that are allowed, exempt or have no address. The result is valid until the next call, while
  // the batch is unchanged.
  std::span<Request> read(const Batch& batch);

 private:
  // Whether a user agent claims to be an allowed crawler, and whether that claim is trusted.
  enum class Claim : uint8_t { unknown, none, trusted, impostor };

  // What `clients_` holds in place of a client's bits. They lie in IPv6's multicast range, as no client does.
  static constexpr uint64_t kNotRead = UINT64_MAX;
  static constexpr uint64_t kSkipped = UINT64_MAX - 1;

  // Returns kSkipped if the text is not an address, or is an allowed one.
  [[nodiscard]] uint64_t client_of(std::string_view client_ip) const;
  [[nodiscard]] Claim claim_of(std::string_view agent) const;
  [[nodiscard]] FlowBits flows_for(Address address, FlowBits selected) const;

  const Policy& policy_;
  size_t client_ip_;
  size_t user_agent_;
  size_t path_;
  size_t method_;
  size_t status_;
  size_t referer_;
  std::vector<size_t> route_;
  std::vector<size_t> session_;
  engine::steps::RuleList::Matcher critical_;
  engine::steps::RuleList::Matcher exempt_;
  Selector selector_;
  ResourceReader resources_;
  std::optional<AllowedCrawler> any_crawler_;
  FlowBits act_flows_ = 0;
  Memo<uint64_t> clients_{kNotRead};
  Memo<int8_t> browsers_{-1};
  Memo<Claim> claims_{Claim::unknown};
  Memo<uint32_t> agent_hashes_{UINT32_MAX};
  Memo<uint32_t> path_hashes_{UINT32_MAX};
  Buffer<Request> requests_;
};

}  // namespace logsmelt::detect
