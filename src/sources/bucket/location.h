#pragma once

#include <deque>
#include <unordered_set>

#include "core/deadline.h"
#include "sources/bucket/downloads.h"
#include "sources/bucket/object_listing.h"
#include "sources/file/following.h"
#include "sources/file/ingester.h"

namespace logsmelt::sources {

// One URL among a run's inputs, and its objects that are waiting to be read.
class Location {
 public:
  // What the locations of a run share in one round.
  struct Round {
    runtime::PipelineInstance& instance;
    Ingester* ingester;  // null if there is no lake
    size_t memory;       // for downloads
    std::function<void(runtime::InputReport input)> report;
  };

  // It sends nothing yet.
  Location(runtime::Run& run, runtime::GracePeriod& grace, const std::string& url,
           const store::StorageSettings& settings);

  // Lists the objects, unless the last listing has not been taken. Returns the listing.
  const ObjectListing::Result& list();
  // Makes a new listing the backlog, without the objects that the lake has.
  void poll(const Round& round);
  // Reads and commits the next objects of the backlog.
  void read_some(const Round& round);
  // Every object is looked up in the lake again, and those that failed are tried again.
  void forget_results() { done_.clear(); }

  [[nodiscard]] bool has_backlog() const { return !backlog_.empty(); }
  // Whether the default pause after the last listing has passed.
  [[nodiscard]] bool is_due() const { return next_poll_.has_passed(); }
  // Sets the source's name and its lag, which is the number of objects that are waiting.
  void describe(runtime::Checkpoint& checkpoint) const;
  // Whether a large object has had its turn. Any thread may call it.
  [[nodiscard]] bool should_yield() const {
    return run_.follows() && (grace_.is_over() || turn_.has_passed());
  }

 private:
  struct Waiting {
    store::Object object;
    int changes = 0;  // how often it was replaced before it could be read
  };

  // An object that has been taken from the backlog.
  struct Job {
    enum class Next : uint8_t { done, next_poll, again };

    Waiting waiting;
    ListedInput input;
    std::shared_ptr<RemoteObject> remote{};
    std::vector<runtime::InputReport> reports{};  // an archive has one for each member
    std::vector<Error> errors{};
    Next next = Next::again;
  };

  bool skip_if_stored(const Round& round, const store::Object& object, const ListedInput& input);
  std::vector<Job> take_jobs(const Round& round);
  void run_job(const Round& round, Job& job);
  void handle_failure(Job& job, const RemoteObject::Failure& failure);
  bool renew(Job& job);
  void conclude(const Round& round, std::vector<Job>& jobs);
  void show(const Error& error);

  runtime::Run& run_;
  runtime::GracePeriod& grace_;
  std::string input_;  // as typed. A URL with a password has been refused
  FolderFilter filter_;
  std::atomic<bool> is_cancelled_ = false;
  ObjectListing listing_;
  std::optional<ObjectListing::Result> listed_;
  std::deque<Waiting> backlog_;
  size_t jobs_left_ = 0;
  std::unordered_set<uint64_t> done_;  // the fingerprints of objects that a follower need not look at again
  size_t unanswered_ = 0;              // objects in a row for which the server gave no answer
  uint64_t bytes_read_ = 0;
  uint64_t bytes_listed_ = 0;
  Deadline next_poll_{std::chrono::seconds(0)};
  Deadline turn_{std::chrono::seconds(0)};
};

}  // namespace logsmelt::sources
