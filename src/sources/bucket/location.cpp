#include "sources/bucket/location.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "runtime/retry_policy.h"
#include "sources/file/input_loop.h"
#include "sources/file/rotation.h"
#include "sources/file/source.h"

namespace logsmelt::sources {
namespace {

using ReportStatus = runtime::InputReport::Status;

// One object may always get an error from a server that is otherwise well.
constexpr size_t kUnansweredInOutage = 5;

// A request lists 1,000 objects, and is paid for. This allows one every two seconds on average.
std::chrono::milliseconds pause_after_listing(size_t objects) {
  return std::chrono::milliseconds(std::max<size_t>(30'000, 2 * objects));
}

// A follower has a timeout too, so that one URL cannot hold up the other inputs. It tries again at its next
// poll.
RetryPolicy policy_for_objects(const runtime::Run& run, const store::StorageSettings& settings,
                               std::function<bool()> should_stop) {
  RetryPolicy policy = runtime::retry_policy(run, settings.retry_timeout);
  policy.longest = settings.retry_timeout;
  policy.should_stop = std::move(should_stop);
  return policy;
}

}  // namespace

Location::Location(runtime::Run& run, runtime::GracePeriod& grace, const std::string& url,
                   const store::StorageSettings& settings)
    : run_(run),
      grace_(grace),
      input_(url),
      filter_{.include = run.options.include, .exclude = run.options.exclude},
      listing_(store::open(
                   url, settings,
                   policy_for_objects(run, settings, [this] { return is_cancelled_ || grace_.is_over(); })),
               filter_) {}

void Location::describe(runtime::Checkpoint& checkpoint) const {
  checkpoint.source = input_;
  checkpoint.lag = static_cast<int64_t>(backlog_.size() + jobs_left_);
}

void Location::show(const Error& error) {
  if (!run_.follows() || run_.is_news(error.what())) run_.reporter.failed(error);
}

// Every key is listed each time, because an object may arrive late with a key that sorts before the others.
const ObjectListing::Result& Location::list() {
  if (listed_) return *listed_;
  std::unordered_set<uint64_t> still_done;
  const auto& listed = listed_.emplace(listing_.list([&](const store::Object& object) {
    return done_.empty() || !still_done.insert(done_.extract(fingerprint_of(object))).inserted;
  }));
  if (listed.error) still_done.merge(done_);
  done_ = std::move(still_done);
  next_poll_ = Deadline(pause_after_listing(listed.listed));
  return listed;
}

bool Location::skip_if_stored(const Round& round, const store::Object& object, const ListedInput& input) {
  auto report = round.ingester != nullptr ? round.ingester->unchanged(input) : std::nullopt;
  if (!report) return false;
  if (run_.follows()) done_.insert(fingerprint_of(object));
  report->name = input.path;
  if (!input.only_for_members || report->status != ReportStatus::passed_over) {
    round.report(std::move(*report));
  }
  return true;
}

void Location::poll(const Round& round) {
  const ObjectListing::Result& listed = list();
  if (listed.is_missing && run_.follows()) {
    if (const std::string note = "waiting for " + listing_.url(); run_.is_news(note)) {
      run_.reporter.note(note);
    }
  } else if (listed.error && !grace_.is_over()) {
    show(*listed.error);
    round.report({.name = listing_.url(), .status = ReportStatus::failed, .note = listed.error->what()});
  }
  backlog_.clear();
  unanswered_ = bytes_read_ = bytes_listed_ = 0;
  for (const store::Object& object : listed.objects) {
    if (grace_.is_over()) break;
    if (skip_if_stored(round, object, listing_.input_for(object))) continue;
    backlog_.push_back({.object = object});
    bytes_listed_ += object.size;
  }
  listed_.reset();
}

std::vector<Location::Job> Location::take_jobs(const Round& round) {
  constexpr size_t kMostJobs = 1000;
  constexpr uint64_t kMostBytes = uint64_t{512} << 20;
  std::multimap<std::pair<Path, RotatedName>, Job> sorted;
  for (uint64_t bytes = 0; !backlog_.empty() && sorted.size() < kMostJobs && bytes < kMostBytes;) {
    Job job{.waiting = std::move(backlog_.front()), .input = {}};
    backlog_.pop_front();
    job.input = listing_.input_for(job.waiting.object);
    // Another run may have stored it since it was listed.
    if (skip_if_stored(round, job.waiting.object, job.input)) continue;
    bytes += job.waiting.object.size;
    job.input.remote = job.remote = std::make_shared<RemoteObject>(listing_.store(), job.waiting.object);
    std::pair order(job.input.path.parent_path(), RotatedName(job.input.path));
    sorted.emplace(std::move(order), std::move(job));
  }
  return sorted | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
}

void Location::read_some(const Round& round) {
  std::vector<Job> jobs = take_jobs(round);
  jobs_left_ = jobs.size();
  try {
    Downloads downloads(round.memory, is_cancelled_);
    for (const Job& job : jobs) {
      downloads.add(job.remote, round.ingester != nullptr && round.ingester->may_resume(job.input));
    }
    for (Job& job : jobs) {
      if (grace_.is_over() || unanswered_ >= kUnansweredInOutage) break;
      --jobs_left_;
      run_job(round, job);
    }
    if (round.ingester != nullptr) round.ingester->finish();
  } catch (const Error&) {
    if (round.ingester != nullptr) round.ingester->drop_group();
    conclude(round, jobs);
    throw;
  }
  conclude(round, jobs);
  if (unanswered_ < kUnansweredInOutage || backlog_.empty()) return;
  const Error error = failure(
      fmt::format("the server of {} does not answer, so some objects have not been read", listing_.url()));
  show(run_.follows() ? error : error.hint("run the command again: it goes on from here"));
  backlog_.clear();
}

void Location::run_job(const Round& round, Job& job) {
  turn_ = Deadline(std::chrono::seconds(10));
  Job::Next next = Job::Next::done;
  InputHandlers handlers{
      .read =
          [&](const ListedInput& input, const Progress& progress) {
            if (round.ingester == nullptr) return read_whole(run_, round.instance, input, progress);
            Ingester::Result result = round.ingester->store(input, progress);
            if (result.report.pending_bytes > 0 && !input.member) next = Job::Next::next_poll;
            if (result.ended_early) next = Job::Next::again;
            return std::move(result.report);
          },
      .failed = [&](const Error& error) { job.errors.push_back(error); },
      .finished = [&](runtime::InputReport input) { job.reports.push_back(std::move(input)); }};
  if (!run_.follows()) {
    handlers.progress = [&](uint64_t bytes) { run_.reporter.progress(bytes_read_ + bytes, bytes_listed_); };
  }
  if (round.ingester != nullptr) handlers.unpacked = std::bind_front(&Ingester::note_archive, round.ingester);
  read_each({&job.input, 1}, filter_, handlers);
  bytes_read_ += job.waiting.object.size;
  job.next = next;

  const auto failure = job.remote->failure();
  if (failure && failure->kind == RemoteObject::Failure::Kind::no_answer) {
    ++unanswered_;
  } else if (job.waiting.object.size > 0) {
    unanswered_ = 0;
  }
  if (failure) handle_failure(job, *failure);
}

// What the code for files made of the failure is replaced: it passes over a file that it cannot open.
void Location::handle_failure(Job& job, const RemoteObject::Failure& failure) {
  using enum RemoteObject::Failure::Kind;
  job.errors.clear();
  std::erase_if(job.reports, [](const runtime::InputReport& report) {
    return report.status == ReportStatus::failed || report.status == ReportStatus::passed_over;
  });
  job.next = failure.kind == refused ? Job::Next::done : Job::Next::next_poll;
  // Without a lake, the rows of its first part cannot be taken back.
  if (grace_.is_over() || (failure.kind == changed && run_.lake != nullptr && renew(job))) return;
  job.errors.push_back(failure.error);
  job.reports.push_back(
      {.name = job.input.path, .status = ReportStatus::failed, .note = failure.error.what()});
}

// Looks for what has become of an object that changed. Returns false if that is a failure.
bool Location::renew(Job& job) try {
  constexpr int kMostChanges = 3;
  std::optional<store::Object> now = listing_.store().find(job.waiting.object.key);
  if (!now) {
    job.reports.push_back({.name = job.input.path,
                           .status = ReportStatus::passed_over,
                           .note = "it was renamed or removed meanwhile"});
    return true;
  }
  if (++job.waiting.changes > kMostChanges) return false;
  job.waiting.object = std::move(*now);
  job.next = Job::Next::again;
  return true;
} catch (const Error&) {
  return false;
}

// The reports have waited until now, because small objects are committed together.
void Location::conclude(const Round& round, std::vector<Job>& jobs) {
  jobs_left_ = 0;
  const std::set<std::string> dropped =
      round.ingester != nullptr ? round.ingester->take_dropped() : std::set<std::string>();
  for (Job& job : jobs) {
    if (dropped.contains(job.input.path)) {
      job.next = Job::Next::again;
      job.reports.clear();
    }
    for (const Error& error : job.errors) show(error);
    for (runtime::InputReport& report : job.reports) round.report(std::move(report));
    if (job.next == Job::Next::done && run_.follows()) done_.insert(fingerprint_of(job.waiting.object));
    if (job.next == Job::Next::again) backlog_.push_back(std::move(job.waiting));
  }
}

}  // namespace logsmelt::sources
