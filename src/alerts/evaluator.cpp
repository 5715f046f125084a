#include "alerts/evaluator.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "alerts/queries.h"
#include "alerts/wording.h"
#include "core/text.h"
#include "lake/lake.h"

namespace logsmelt::alerts {
namespace {

constexpr Millis kLongestSleep = 60'000;
constexpr Millis kErrorSentAfter = 600'000;  // a column may only be missing until the first log has come

}  // namespace

Evaluator::Evaluator(const Path& lake, StateStore& store, AlertFile file, const runtime::Config& config,
                     runtime::Reporter& reporter, std::function<bool()> should_cancel)
    : lake_(lake),
      store_(store),
      file_(std::move(file)),
      requests_table_(config.pipeline.tables.front().table),
      is_detection_off_(!config.detection && !config.pipeline.forked),
      reporter_(reporter),
      queries_(lake, query_memory(config.run), std::move(should_cancel)),
      due_(std::max<size_t>(file_.settings.alerts.size(), 1)) {}

// The file is applied in every round, because the state may have been lost, and messages grow old.
State Evaluator::current_state() {
  State state = store_.load();
  const std::string before = state.encode();
  apply_file(file_, state, now());
  if (state.encode() == before) return state;
  store_.update([&](State& stored) {
    for (const std::string& warning : apply_file(file_, stored, now())) reporter_.warn(warning);
    state = stored;
  });
  has_messages_ = true;
  return state;
}

std::optional<bool> Evaluator::evaluate_due(const WindowEnd& window_end) {
  const auto must_wait = [&](const Alert& alert) { return alert.needs_all_records() && !window_end(alert); };
  if (std::ranges::none_of(file_.settings.alerts, must_wait)) {
    behind_.reset();
  } else if (!behind_) {
    behind_ = store_.mark_behind(file_.path);
  }
  for (size_t index = 0; index < due_.size(); ++index) {
    if (due_[index] > Clock::now()) continue;
    // The lock is released after each alert, so that `erase` and other processes get their turns.
    const auto lock = store_.try_lock_evaluation();
    if (!lock) return std::nullopt;
    State state = current_state();
    const Alert* alert = file_.settings.alerts.empty() ? nullptr : &file_.settings.alerts[index];
    const AlertState* found = alert == nullptr ? nullptr : find_state(*alert, file_.path, state);
    const Millis wait =
        found == nullptr ? kLongestSleep : evaluate_if_due(*alert, *found, window_end) - now();
    due_[index] = Clock::now() + std::chrono::milliseconds(std::min(wait, kLongestSleep));
  }
  return std::exchange(has_messages_, false);
}

Millis Evaluator::evaluate_if_due(const Alert& alert, AlertState state, const WindowEnd& window_end) {
  const Millis began = now();
  // A check in the future comes from a clock that was set back.
  if (state.due_at > began && state.checked_at <= began) return state.due_at;
  const std::optional<Millis> end = window_end(alert);
  if (!end || (alert.needs_all_records() && !behind_ && store_.is_any_behind(file_.path))) {
    if (!std::exchange(state.is_waiting, true)) save(alert, state, {});
    return began + std::min<Millis>(alert.every, 1000);
  }
  std::vector<Event> events;
  try {
    events = evaluate(alert, state, *end);
    if (!state.error.empty()) reporter_.note(fmt::format("the alert `{}` can be checked again", alert.name));
    state.error.clear();
    state.is_error_sent = false;
  } catch (const Error& error) {
    events = note_failure(error, state);
  }
  state.is_waiting = false;
  state.checked_at = began;
  // A query keeps merges waiting, so a slow one gets at most a fifth of the time.
  state.due_at = began + std::max(alert.every, 5 * (now() - began));
  save(alert, state, std::move(events));
  return state.due_at;
}

std::vector<Event> Evaluator::evaluate(const Alert& alert, AlertState& state, Millis end) {
  lake::Lake lake = lake::Lake::open(lake_);
  const Millis time = now();
  std::vector<Reading> readings;
  if (alert.reads_ledger()) {
    readings = read_ledger(alert, lake.catalog().logs().counts(), state, end, time);
  } else {
    const std::vector<Schema> tables = lake.catalog().schemas();
    const QueryScope scope{.tables = tables, .requests = requests_table_, .zone = lake.zone(), .end = end};
    // Detection makes its table when it first has something to score.
    const bool awaits_table = alert.condition == Alert::Condition::new_crawler && !is_detection_off_ &&
                              std::ranges::contains(tables, "hits", &Schema::table) &&
                              !std::ranges::contains(tables, table_of(alert, scope), &Schema::table);
    const std::vector<ResultRow> rows =
        awaits_table ? std::vector<ResultRow>()
                     : queries_.select(alert_sql(alert, state, scope),
                                       alert.announces() ? kMostAnnounced : kMostGroups, alert.timeout);
    if (alert.announces()) {
      state.has_data = true;
      std::vector<Item> items = take_newcomers(rows, state, time);
      if (items.empty()) return {};
      return {make_event("new", state, std::move(items), time)};
    }
    readings =
        (alert.condition == Alert::Condition::sql ? read_own_query : read_groups)(alert, rows, state, time);
  }
  state.has_data = !readings.empty() || alert.condition == Alert::Condition::sql;
  return advance(alert, readings, state, time);
}

// The state remembers the error, so that a run from cron does not repeat it either.
std::vector<Event> Evaluator::note_failure(const Error& error, AlertState& state) {
  const bool is_new = state.error.empty();
  state.error = shortened(split(error.what(), '\n').front(), 300);
  if (!error.hint().empty()) state.error += "; " + shortened(error.hint(), 200);
  if (is_new) {
    state.error_since = now();
    reporter_.warn(fmt::format("the alert `{}` cannot be checked: {}", state.name, state.error));
  }
  if (now() - state.error_since < kErrorSentAfter || std::exchange(state.is_error_sent, true)) return {};
  return {make_event("error", state, {{.text = {.en = state.error, .zh = state.error}}}, now())};
}

// The new state and its messages are saved together, so that an alert fires once whatever is killed.
void Evaluator::save(const Alert& alert, const AlertState& changed, std::vector<Event> events) {
  for (Event& event : events) {
    if (event.status == "firing" || event.status == "new") event.note = alert.note;
  }
  store_.update([&](State& state) {
    if (AlertState* stored = find_state(alert, file_.path, state)) *stored = changed;
    for (const Event& event : events) state.add(event, file_.path, alert.notify);
  });
  // Only the status: this output may be kept where `erase` cannot reach.
  for (const Event& event : events) reporter_.note(fmt::format("alert `{}`: {}", alert.name, event.status));
  has_messages_ |= !events.empty();
}

}  // namespace logsmelt::alerts
