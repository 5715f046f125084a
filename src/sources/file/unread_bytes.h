#pragma once

#include <map>
#include <mutex>
#include <span>

#include "runtime/metrics/source_metrics.h"
#include "sources/file/listing.h"

namespace logsmelt::sources {

// How much of each followed file has yet to be committed, in bytes as stored. It is thread-safe.
class UnreadBytes {
 public:
  // These are now the files. One that is new counts in full, until it has been compared with the lake.
  void use(std::span<const ListedInput> inputs);
  // The first `bytes` of the file need no more work.
  void advance(const ListedInput& input, int64_t bytes);
  // The file is no log, so what is added to it does not count either.
  void ignore(const ListedInput& input);
  // It looks at the live files again, so that their growth shows while the follower is stuck.
  [[nodiscard]] runtime::SourceMetrics::Backlog measure() const;

 private:
  struct Entry {
    Path path;
    io::FileStat stat;
    int64_t done = 0;
    bool is_ignored = false;
  };

  void update(const ListedInput& input, int64_t done, bool is_ignored);

  mutable std::mutex mutex_;
  std::map<std::string, Entry> files_;  // by identity, which a rotation keeps
};

}  // namespace logsmelt::sources
