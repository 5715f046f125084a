#pragma once

#include <vector>

#include "net/http/metrics.h"
#include "sources/http/spooled_source.h"

namespace logsmelt::cli {

// What `serve` answers at one address.
struct Routes {
  std::vector<sources::SpooledSource*> served{};   // each at its own paths
  std::vector<sources::SpooledSource*> checked{};  // by /healthz
  net::HttpHandler other{};                        // for all other paths; without it they get 404

  // Returns the endpoint with the port that was bound.
  net::Endpoint listen(net::HttpServer& server, const net::Endpoint& endpoint,
                       const net::Metrics& metrics) const;
};

}  // namespace logsmelt::cli
