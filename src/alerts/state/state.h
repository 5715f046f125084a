// What a lake remembers about its alerts. It has no URL, no secret and no SQL.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/time.h"

// Each struct lists its stored members in fields(), from which it is read, written and searched.
namespace logsmelt::alerts {

struct Text {
  std::string en{};
  std::string zh{};

  void fields(this auto& self, auto visit) {
    visit("en", self.en);
    visit("zh", self.zh);
  }
};

// One line of a message. Both members may hold text from a log.
struct Item {
  std::string key{};  // the group, crawler or crash; empty for an alert without groups
  Text text{};

  void fields(this auto& self, auto visit) {
    visit("key", self.key);
    visit("text", self.text);
  }
};

// Something to tell.
struct Event {
  std::string id{};
  std::string status{};  // firing, resolved, closed, new or error
  std::string alert{};
  std::string condition{};
  std::string note{};
  Millis time = 0;
  std::vector<Item> items{};
  int64_t more = 0;  // items that were left out

  void fields(this auto& self, auto visit) {
    visit("id", self.id);
    visit("status", self.status);
    visit("alert", self.alert);
    visit("condition", self.condition);
    visit("note", self.note);
    visit("time", self.time);
    visit("items", self.items);
    visit("more", self.more);
  }
};

// The ledger's totals, from this time until the next sample.
struct Sample {
  Millis time = 0;
  int64_t read = 0;
  int64_t rejected = 0;

  void fields(this auto& self, auto visit) {
    visit("time", self.time);
    visit("read", self.read);
    visit("rejected", self.rejected);
  }
};

// One value of an alert's `by`, such as a host.
struct Group {
  Text text{};
  bool is_firing = false;
  bool is_expected = false;  // it has had traffic, so its silence counts
  Millis since = 0;          // when the condition began to hold, or 0
  Millis held_at = 0;        // when it last held
  Millis seen_at = 0;        // when it last had data
  std::vector<Sample> samples{};

  void fields(this auto& self, auto visit) {
    visit("text", self.text);
    visit("is_firing", self.is_firing);
    visit("is_expected", self.is_expected);
    visit("since", self.since);
    visit("held_at", self.held_at);
    visit("seen_at", self.seen_at);
    visit("samples", self.samples);
  }
};

struct AlertState {
  std::string name{};
  std::string file{};  // the pipeline file that has it
  std::string condition{};
  std::string by{};
  std::string selection{};  // a hash of the settings that choose its rows
  std::vector<std::string> notify{};
  Millis created_at = 0;
  Millis new_since = 0;  // what was first seen earlier is not new
  Millis checked_at = 0;
  Millis due_at = 0;
  bool is_waiting = false;  // for the source to catch up
  bool has_data = false;
  std::string error{};
  Millis error_since = 0;
  bool is_error_sent = false;
  std::map<std::string, Group> groups{};
  std::map<std::string, Millis> announced{};  // crawlers or crashes, and when each was first seen

  void fields(this auto& self, auto visit) {
    visit("name", self.name);
    visit("file", self.file);
    visit("condition", self.condition);
    visit("by", self.by);
    visit("selection", self.selection);
    visit("notify", self.notify);
    visit("created_at", self.created_at);
    visit("new_since", self.new_since);
    visit("checked_at", self.checked_at);
    visit("due_at", self.due_at);
    visit("is_waiting", self.is_waiting);
    visit("has_data", self.has_data);
    visit("error", self.error);
    visit("error_since", self.error_since);
    visit("is_error_sent", self.is_error_sent);
    visit("groups", self.groups);
    visit("announced", self.announced);
  }

  // Whether no process has evaluated it for so long that its pipeline file must be out of use.
  [[nodiscard]] bool is_forgotten(Millis time) const {
    return time - std::max(created_at, checked_at) > 35 * kMillisPerDay;
  }
};

// The messages that one webhook has yet to take, oldest first.
struct Outbox {
  std::string file{};
  std::string webhook{};
  std::string service{};
  std::vector<Event> events{};
  int64_t refusals = 0;  // of the first event
  std::string error{};   // of the latest try
  Millis sent_at = 0;
  int64_t dropped = 0;

  void fields(this auto& self, auto visit) {
    visit("file", self.file);
    visit("webhook", self.webhook);
    visit("service", self.service);
    visit("events", self.events);
    visit("refusals", self.refusals);
    visit("error", self.error);
    visit("sent_at", self.sent_at);
    visit("dropped", self.dropped);
  }

  void drop_first();
};

struct State {
  std::map<std::string, Millis> loaded{};  // when the newest version of each pipeline file was loaded
  std::vector<AlertState> alerts{};
  std::vector<Outbox> outboxes{};
  std::vector<Event> history{};  // oldest first

  void fields(this auto& self, auto visit) {
    visit("loaded", self.loaded);
    visit("alerts", self.alerts);
    visit("outboxes", self.outboxes);
    visit("history", self.history);
  }

  // Returns null if there is none.
  Outbox* outbox(std::string_view file, std::string_view webhook);
  // Adds it to the history, and to the outboxes of these webhooks of the file.
  void add(const Event& event, std::string_view file, const std::vector<std::string>& webhooks);

  [[nodiscard]] std::string encode() const;
  // Throws if the text is not a state.
  static State decode(const std::string& text);

  // Returns the place of a value in a text, as its offset and length.
  using Finder = std::function<std::optional<std::pair<size_t, size_t>>(std::string_view text)>;
  // Drops the groups that have the value, and replaces it with *** in every other text.
  void erase(const Finder& find);
};

}  // namespace logsmelt::alerts
