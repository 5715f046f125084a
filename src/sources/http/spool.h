#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <mutex>

#include "core/background_queue.h"
#include "lake/folder_lock.h"
#include "sources/http/segment.h"

namespace logsmelt::sources {

// Makes a folder that only its owner can read, unless it exists.
void make_private_folder(const Path& folder);

// Uploads on their way to the lake, in a folder that only their owner can read. Those that arrive while the
// disk is syncing are written and synced together, so the rate does not depend on how long a sync takes.
class Spool {
 public:
  enum class Outcome : uint8_t { stored, repeated, backlog, disk_failed };
  // Called on the spool's thread, once the upload is on disk or has definitely failed.
  using Done = std::move_only_function<void(Outcome)>;

  // Takes over what an earlier run left in the folder. `owner` is the kind of source, for messages.
  Spool(Path folder, const SpoolSettings& settings, std::string_view owner);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  // The uploads of one request succeed or fail together. The outcome is `repeated` if all of them are.
  void add(std::vector<Upload> uploads, Done done);
  // For what has been accepted already and cannot be refused. From now on, only the disk limits the backlog.
  void lift_limit() { max_backlog_ = UINT64_MAX; }

  // Closes the current segment. Returns all segments that are not yet in the lake, oldest first.
  std::vector<Segment> seal();
  [[nodiscard]] Path path_of(const Segment& segment) const { return folder_ / segment.file_name(); }
  // Deletes the oldest segment after the lake has stored it. A damaged segment is renamed instead.
  void retire(const Segment& segment, const SegmentContent& content);

  [[nodiscard]] uint64_t backlog() const { return backlog_; }
  // The outcome that an upload would get now, or nothing if it would be stored.
  [[nodiscard]] std::optional<Outcome> problem() const;
  // Why writes began to fail. It is returned once for each run of failures.
  std::optional<Error> take_failure();

 private:
  using Clock = std::chrono::steady_clock;

  struct Waiting {
    std::vector<Upload> uploads;
    Done done;
  };

  void store_group(std::span<Waiting> group);
  Outcome write_framed();
  void write(std::string_view bytes);
  void end_segment();

  Path folder_;
  std::atomic<uint64_t> max_backlog_;
  std::optional<lake::FolderLock> held_;
  SeenKeys seen_;
  KeyArchive archive_;
  std::string framed_;
  std::atomic<uint64_t> backlog_ = 0;
  std::atomic<Clock::time_point> unhealthy_until_ = Clock::time_point::min();

  std::mutex disk_mutex_;  // guards the next five
  Segment segment_;
  std::optional<File> file_;
  std::deque<Segment> sealed_;
  bool is_failing_ = false;
  std::optional<Error> failure_;

  BackgroundQueue<Waiting> queue_;
};

}  // namespace logsmelt::sources
