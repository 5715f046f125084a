// What alerts say, in English and in Chinese.
#pragma once

#include "alerts/alert.h"
#include "alerts/state/state.h"
#include "alerts/webhook/message.h"

namespace logsmelt::alerts {

// "90 s", "5 min", "1.5 h"
Text duration_text(Millis time);

// `commonest` is the status and path that failed most often. It may be empty.
Text server_errors_text(const Alert& alert, int64_t errors, int64_t requests, std::string_view commonest);
Text p95_text(const Alert& alert, Millis p95, int64_t requests);
Text traffic_text(const Alert& alert, int64_t requests);
Text quiet_text(Millis quiet_for, bool is_quiet);
Text rejects_text(const Alert& alert, int64_t rejected, int64_t read);

// An event of the alert, with as many of the items as a message may have.
Event make_event(std::string status, const AlertState& alert, std::vector<Item> items, Millis time);

// `zone` is for the time in the footer.
Message message_of(const Event& event, bool is_chinese, Zone zone);
Message test_message(const Webhook& webhook, const std::vector<Alert>& alerts);

}  // namespace logsmelt::alerts
