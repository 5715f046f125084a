// What one value of a column says about a request. Each is computed once for a distinct value.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "query/visits/method.h"

namespace re2 {
class RE2;
}  // namespace re2

namespace logsmelt::query {

struct PathFacts {
  uint64_t hash = 0;
  bool is_asset = false;
  bool is_icon = false;
  bool is_call = false;
  bool is_beacon = false;
  bool is_login = false;
  bool is_xmlrpc = false;
  bool is_form = false;
  bool is_console = false;
  bool is_secret = false;
  bool is_front = false;
  bool is_robots = false;
  bool may_be_page = false;
};

class PathReader {
 public:
  explicit PathReader(const VisitMethod& method);

  [[nodiscard]] PathFacts read(std::string_view path) const;

 private:
  std::shared_ptr<const re2::RE2> always_pages_;
  std::shared_ptr<const re2::RE2> never_pages_;
};

struct RefererFacts {
  static RefererFacts of(std::string_view referer);

  uint64_t target = 0;  // the pair_hash() of its path and its query, or 0 if it has no path
  bool is_address = false;
};

struct AgentFacts {
  static AgentFacts of(std::string_view agent);

  // In tenths of a year. `year` has a fraction.
  [[nodiscard]] uint8_t age_in(double year) const;

  uint64_t hash = 0;
  float replaced_in = 0;  // the year in which its version was replaced, or 0
  bool ages_slowly = false;
  bool is_browser = false;
};

struct AddressFacts {
  static AddressFacts of(std::string_view client_ip);

  uint64_t hash = 0;
  uint64_t address = 0;
  uint32_t asn = 0;
  uint32_t traits = 0;
};

struct HostFacts {
  static HostFacts of(std::string_view host);

  uint32_t site = 0;
  uint32_t traits = 0;
};

struct MethodFacts {
  static MethodFacts of(std::string_view method);

  uint64_t hash = 0;
  bool is_post = false;
  bool is_head = false;
};

}  // namespace logsmelt::query
