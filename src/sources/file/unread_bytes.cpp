#include "sources/file/unread_bytes.h"

#include "sources/file/rotation.h"

namespace logsmelt::sources {

void UnreadBytes::use(std::span<const ListedInput> inputs) {
  std::map<std::string, Entry> files;
  const std::scoped_lock lock(mutex_);
  for (const ListedInput& input : inputs) {
    if (!input.stat || input.stat->kind != io::FileStat::Kind::file) continue;
    if (has_archive_suffix(input.path)) continue;
    const auto known = files_.find(input.stat->identity);
    // A file that has shrunk was truncated, and is read from its start.
    const bool goes_on = known != files_.end() && known->second.done <= input.stat->size;
    Entry& file = files[input.stat->identity];
    if (goes_on) file = known->second;
    file.path = input.path;
    file.stat = *input.stat;
  }
  files_ = std::move(files);
}

void UnreadBytes::update(const ListedInput& input, int64_t done, bool is_ignored) {
  if (input.member || !input.stat) return;
  const std::scoped_lock lock(mutex_);
  if (const auto file = files_.find(input.stat->identity); file != files_.end()) {
    file->second.done = done;
    file->second.is_ignored = is_ignored && input.stat->size > 0;  // an empty file may become a log
  }
}

void UnreadBytes::advance(const ListedInput& input, int64_t bytes) {
  update(input, bytes, false);
}

void UnreadBytes::ignore(const ListedInput& input) {
  update(input, 0, true);
}

runtime::SourceMetrics::Backlog UnreadBytes::measure() const {
  constexpr int64_t kLiveNanoseconds = 86'400'000'000'000;
  std::unique_lock lock(mutex_);
  const std::map<std::string, Entry> files = files_;
  lock.unlock();
  runtime::SourceMetrics::Backlog backlog;
  for (const auto& [identity, file] : files) {
    if (file.is_ignored) continue;
    const bool is_live = io::FileStat::clock() - file.stat.modified < kLiveNanoseconds;
    const auto current = is_live ? io::FileStat::of(file.path) : std::nullopt;
    const int64_t size = current && current->identity == identity ? current->size : file.stat.size;
    const int64_t unread = size < file.done ? size : size - file.done;
    if (unread > 0) backlog[file.path] = static_cast<uint64_t>(unread);
  }
  return backlog;
}

}  // namespace logsmelt::sources
