#include "sources/http/spool.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/random_id.h"
#include "lake/disk.h"

namespace logsmelt::sources {
namespace {

// Each segment is one commit. At high rates, smaller ones make files that have to be merged.
constexpr uint64_t kLargestSegment = uint64_t{256} << 20;

KeyLimits key_limits(const SpoolSettings& settings) {
  return {.age = settings.keys_for, .count = settings.max_keys};
}

lake::FolderLock claim(const Path& folder, std::string_view owner) {
  make_private_folder(folder);
  auto lock = lake::FolderLock::try_exclusive(folder);
  if (!lock) {
    throw failure(fmt::format("another {} is using the spool {}", owner, folder.string()))
        .hint("give this one its own, with --spool");
  }
  return std::move(*lock);
}

// Leaves some disk space free. The lake needs space to store the uploads, so a spool that filled the disk
// could never be emptied.
void require_room(const File& file) {
  constexpr uint64_t kReserve = uint64_t{16} << 20;
  struct statvfs disk{};
  if (fstatvfs(file.descriptor(), &disk) == 0 && disk.f_blocks > 0 &&
      disk.f_bavail * disk.f_frsize < kReserve) {
    errno = ENOSPC;
    throw system_failure("write", file.name());
  }
}

}  // namespace

void make_private_folder(const Path& folder) {
  if (path_exists(folder)) return;
  make_directories(folder);
  if (chmod(folder.c_str(), S_IRWXU) != 0) throw system_failure("protect", folder.string());
  lake::disk::sync_folder(folder / "..");
}

Spool::Spool(Path folder, const SpoolSettings& settings, std::string_view owner)
    : folder_(std::move(folder)),
      max_backlog_(settings.max_backlog),
      held_(claim(folder_, owner)),
      seen_(key_limits(settings)),
      archive_(folder_, key_limits(settings)),
      segment_{.run = fmt::format("{}-{}", now(), random_id(8))},
      queue_([this](std::span<Waiting> group, const std::stop_token&) { store_group(group); }) {
  archive_.load_into(seen_);
  for (const Path& path : lake::disk::list(folder_)) {
    if (const auto segment = Segment::at(path)) sealed_.push_back(*segment);
  }
  std::ranges::sort(sealed_);
  for (const Segment& segment : sealed_) {
    // A killed run may have left unsynced uploads. Sync them now, because their retries will be acknowledged
    // as duplicates.
    File(path_of(segment), O_RDONLY).sync();
    for (const SeenKey& key : SegmentReader(path_of(segment)).finish().keys) seen_.add(key);
    backlog_ += segment.bytes;
  }
  lake::disk::sync_folder(folder_);
}

void Spool::add(std::vector<Upload> uploads, Done done) {
  queue_.push({.uploads = std::move(uploads), .done = std::move(done)});
}

void Spool::store_group(std::span<Waiting> group) {
  // A retry may be in the same group as its first attempt. It then succeeds or fails with that attempt.
  std::set<decltype(SeenKey::digest)> fresh;
  std::vector<Waiting*> first_tries;
  std::vector<Waiting*> retries;
  framed_.clear();
  for (Waiting& waiting : group) {
    const size_t before = framed_.size();
    bool is_retry = false;
    for (const Upload& upload : waiting.uploads) {
      if (upload.key && seen_.contains(*upload.key)) continue;
      if (upload.key && !fresh.insert(upload.key->digest).second) {
        is_retry = true;
      } else {
        append_framed(upload, framed_);
      }
    }
    if (framed_.size() > before) {
      first_tries.push_back(&waiting);
    } else if (is_retry) {
      retries.push_back(&waiting);
    } else {
      waiting.done(Outcome::repeated);
    }
  }
  if (first_tries.empty()) return;

  const Outcome outcome = backlog_ >= max_backlog_ ? Outcome::backlog : write_framed();
  for (Waiting* waiting : first_tries) {
    for (const Upload& upload : waiting->uploads) {
      if (upload.key && outcome == Outcome::stored) seen_.add(*upload.key);
    }
    waiting->done(outcome);
  }
  for (Waiting* waiting : retries) waiting->done(outcome == Outcome::stored ? Outcome::repeated : outcome);
}

Spool::Outcome Spool::write_framed() {
  const std::scoped_lock lock(disk_mutex_);
  try {
    write(framed_);
    unhealthy_until_ = Clock::time_point::min();
    is_failing_ = false;
    return Outcome::stored;
  } catch (const Error& error) {
    if (!std::exchange(is_failing_, true)) failure_ = error;
    // A load balancer stops sending uploads to an unhealthy server, and only an upload can show that the
    // disk works again. So the failure is remembered only for a short time.
    unhealthy_until_ = Clock::now() + std::chrono::seconds(10);
    return Outcome::disk_failed;
  }
}

void Spool::write(std::string_view bytes) {
  const bool is_new = !file_;
  if (is_new) {
    ++segment_.number;
    file_.emplace(path_of(segment_), O_WRONLY | O_CREAT | O_EXCL, 0600);
  }
  File& file = file_.value();  // NOLINT(bugprone-unchecked-optional-access): made above if there was none
  try {
    require_room(file);
    lake::disk::write(file, bytes);
    lake::disk::sync(file);
    if (is_new) lake::disk::sync_folder(folder_);
  } catch (const Error&) {
    // These uploads will be refused and sent again, so they must be removed. If that fails, exit: a restart
    // reads their keys, which is the only way to avoid storing them twice.
    if (ftruncate(file.descriptor(), static_cast<off_t>(segment_.bytes)) != 0) {
      fmt::print(stderr, "{}", system_failure("truncate", file.name()).render());
      std::_Exit(1);
    }
    end_segment();
    throw;
  }
  segment_.bytes += bytes.size();
  backlog_ += bytes.size();
  if (segment_.bytes >= kLargestSegment) end_segment();
}

void Spool::end_segment() {
  if (!file_) return;
  file_.reset();
  if (segment_.bytes > 0) {
    sealed_.push_back(segment_);
  } else {
    unlink(path_of(segment_).c_str());
  }
  segment_.bytes = 0;
}

std::vector<Segment> Spool::seal() {
  const std::scoped_lock lock(disk_mutex_);
  end_segment();
  return {sealed_.begin(), sealed_.end()};
}

void Spool::retire(const Segment& segment, const SegmentContent& content) {
  archive_.append(content.keys);
  if (content.damaged_lines > 0) {
    lake::disk::rename(path_of(segment), path_of(segment).concat(".damaged"));
  } else {
    lake::disk::remove(path_of(segment));
  }
  const std::scoped_lock lock(disk_mutex_);
  ensure(sealed_.front() == segment);
  sealed_.pop_front();
  backlog_ -= segment.bytes;
}

std::optional<Spool::Outcome> Spool::problem() const {
  if (Clock::now() < unhealthy_until_.load()) return Outcome::disk_failed;
  return backlog_ >= max_backlog_ ? std::optional(Outcome::backlog) : std::nullopt;
}

std::optional<Error> Spool::take_failure() {
  const std::scoped_lock lock(disk_mutex_);
  return std::exchange(failure_, std::nullopt);
}

}  // namespace logsmelt::sources
