#include "runtime/status/stream_status.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <simdjson.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/json.h"

namespace logsmelt::runtime {
namespace {

constexpr Millis kRateWindow = 60'000;
constexpr Millis kQuietAfter = 10'000;
constexpr Millis kDelayedAfter = 15'000;  // a follower gives a file ten seconds at a time
constexpr Millis kForgottenAfter = 7 * kMillisPerDay;

Path status_folder(const Path& lake) {
  return lake / "_logsmelt" / "streams";
}

// Sorted by start, because a name begins with that time.
std::vector<Path> status_files(const Path& lake) {
  std::error_code ignored;
  std::vector<Path> paths = list_folder(status_folder(lake), ignored);
  std::ranges::sort(paths);
  return paths;
}

std::optional<StreamStatus> parse_status(const std::string& text) try {
  simdjson::dom::parser parser;
  const simdjson::dom::object stored = parser.parse(text);
  StreamStatus status{.worker = std::string(std::string_view(stored["worker"])),
                      .interval = stored["interval"],
                      .started_at = stored["started_at"],
                      .seen_at = stored["seen_at"],
                      .read_at = stored["read_at"],
                      .read = stored["read"],
                      .per_second = stored["per_second"],
                      .error = std::string(std::string_view(stored["error"])),
                      .has_ended = static_cast<bool>(stored["has_ended"])};
  for (const std::string_view input : simdjson::dom::array(stored["inputs"])) {
    status.inputs.emplace_back(input);
  }
  return status;
} catch (const simdjson::simdjson_error&) {
  return std::nullopt;
}

std::optional<StreamStatus> read_status(const Path& path) try {
  const File file(path, O_RDONLY);
  // The lock is tested first. Otherwise a stream that ends between the two steps would seem to be killed.
  const bool is_running = flock(file.descriptor(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  std::optional<StreamStatus> status = parse_status(read_text_file(path));
  if (!status) status = parse_status(read_text_file(path));  // it was being written
  if (status) status->is_running = is_running;
  return status;
} catch (const Error&) {
  return std::nullopt;
}

bool is_forgotten(const StreamStatus& status) {
  return !status.is_running && now() - status.seen_at > kForgottenAfter;
}

void remove_replaced(const Path& lake, const std::vector<std::string>& inputs) {
  // Only one is replaced, so the other workers of a consumer group are still seen to have stopped.
  bool has_replaced = false;
  for (const Path& path : status_files(lake)) {
    const std::optional<StreamStatus> old = read_status(path);
    if (!old || (old->is_running && !old->has_ended)) continue;
    const bool is_same = std::ranges::find_first_of(old->inputs, inputs) != old->inputs.end();
    if (is_forgotten(*old) || (is_same && !std::exchange(has_replaced, true))) unlink(path.c_str());
  }
}

}  // namespace

std::string_view StreamStatus::state(Millis time) const {
  if (!is_running && !has_ended) return "killed";
  if (has_ended) return error.empty() ? "stopped" : "failed";
  if (!error.empty()) return "retrying";
  if (time - seen_at > kDelayedAfter + interval) return "delayed";
  return seen_at - read_at > std::max(kQuietAfter, interval) ? "quiet" : "reading";
}

std::vector<StreamStatus> stream_statuses(const Path& lake) {
  std::vector<StreamStatus> statuses;
  for (const Path& path : status_files(lake)) {
    if (auto status = read_status(path); status && !is_forgotten(*status)) {
      statuses.push_back(std::move(*status));
    }
  }
  return statuses;
}

StreamStatusWriter::StreamStatusWriter(const Path& lake, std::vector<std::string> inputs, std::string worker,
                                       Millis interval)
    : status_{.inputs = std::move(inputs),
              .worker = std::move(worker),
              .interval = interval,
              .started_at = now(),
              .seen_at = now()} {
  try {
    make_directories(status_folder(lake));
    remove_replaced(lake, status_.inputs);
    // One process may run two streams, so the name has the ID of the thread.
    const File& file = file_.emplace(
        status_folder(lake) / fmt::format("{}-{}.json", status_.started_at, syscall(SYS_gettid)),
        O_WRONLY | O_CREAT);
    // Readers skip the file while it is empty, so none sees it without its lock.
    while (flock(file.descriptor(), LOCK_EX) != 0) {
      if (errno != EINTR) throw system_failure("lock", file.name());
    }
  } catch (const Error&) {
    file_.reset();
  }
  write();
}

// The rate is measured from the end of the first round, which reads what had piled up before the start.
void StreamStatusWriter::end_round(int64_t read, Millis interval, std::string error) {
  const Millis time = now();
  if (read > status_.read) status_.read_at = time;
  totals_.emplace_back(time, read);
  while (totals_.size() > 2 && totals_.front().first < time - kRateWindow) totals_.pop_front();
  const auto [since, read_before] = totals_.front();
  status_.per_second =
      1000 * static_cast<double>(read - read_before) / static_cast<double>(std::max<Millis>(time - since, 1));
  status_.read = read;
  status_.seen_at = time;
  status_.interval = interval;
  status_.error = std::move(error);
  write();
}

void StreamStatusWriter::end_stream() {
  status_.has_ended = true;
  status_.seen_at = now();
  write();
}

void StreamStatusWriter::write() {
  std::string text = Json::object({{"inputs", Json::array(status_.inputs)},
                                   {"worker", status_.worker},
                                   {"interval", status_.interval},
                                   {"started_at", status_.started_at},
                                   {"seen_at", status_.seen_at},
                                   {"read_at", status_.read_at},
                                   {"read", status_.read},
                                   {"per_second", status_.per_second},
                                   {"error", status_.error},
                                   {"has_ended", status_.has_ended}})
                         .text();
  // The lock belongs to this file, so it is overwritten and not replaced. Spaces cover a longer earlier text.
  size_ = std::max(size_, text.size());
  text.resize(size_, ' ');
  if (file_) std::ignore = pwrite(file_->descriptor(), text.data(), text.size(), 0);
}

}  // namespace logsmelt::runtime
