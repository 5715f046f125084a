#pragma once

#include <vector>

#include "cli/command.h"
#include "server/dashboard.h"

namespace logsmelt::cli {

// Returns `own`, followed by the options of the dashboard and its API.
std::vector<Option> with_dashboard_options(std::vector<Option> own);
// Throws if other machines can reach `endpoint` and there is no token.
server::DashboardSettings dashboard_from(const Arguments& arguments, const net::Endpoint& endpoint);
// Runs the query process that DashboardSettings::worker starts.
int run_query_worker(const Arguments& arguments);

// Trims the text, and throws unless it can be a token. `origin` is the file or the variable that it is from.
std::string checked_token(std::string_view text, std::string_view origin);

}  // namespace logsmelt::cli
