#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/file.h"
#include "core/time.h"
#include "io/archive_reader.h"
#include "io/decompressor.h"
#include "io/file_stat.h"
#include "io/remote_file.h"

namespace logsmelt::io {

class ReadAhead;
class ReadAheadQueue;

// The decompressed text of a file, an object, standard input or an archive's member. A file is read up to the
// size it had when it was opened.
class Input {
 public:
  // A part of a temporary file, which never changes.
  struct Extent {
    std::shared_ptr<File> file;
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  // "-" is standard input.
  explicit Input(const Path& path);
  // It is read like a file, but has no stat().
  Input(std::string name, const Extent& extent);
  // It is read like a file that has this `stat`.
  Input(std::string name, std::shared_ptr<RemoteFile> remote, const FileStat& stat);
  // It is read like a pipe that never pauses.
  Input(std::string name, ReadFunction stream);

  [[nodiscard]] const std::string& name() const { return name_; }
  // False for standard input and pipes, which cannot be read twice and so have no identity.
  [[nodiscard]] bool is_file() const { return size_.has_value(); }
  [[nodiscard]] bool is_compressed() const { return decompressor_ || archive_reader_; }
  // The state of the file when it was opened.
  [[nodiscard]] const FileStat& stat() const { return stat_; }
  // Whether every write after the file was opened is certain to make it differ from stat().
  [[nodiscard]] bool stat_is_final() const { return remote_ || stat_.is_settled_at(opened_at_); }
  // Whether its writer has surely finished its last line.
  [[nodiscard]] bool is_idle() const;
  // Whether the file was truncated or overwritten after it was opened, so the data read may mix old and new.
  [[nodiscard]] bool was_rewritten() const;
  // Both count the bytes on disk, for progress reports. The second may be called from any thread.
  [[nodiscard]] std::optional<uint64_t> stored_size() const { return size_; }
  [[nodiscard]] uint64_t stored_bytes_read() const;

  // Whether the decompressed bytes are a tar or a zip. Call it before read().
  std::optional<Packing> archive_format();

  // Returns the start of the input: at least `lines` non-blank lines, unless the input or a limit of a few
  // megabytes ends first. Without `waits_for_pipe`, a pause in a pipe also ends it. Call it before read(),
  // which still starts at the beginning. Throws for an archive, which is not text.
  std::string_view head(size_t lines, bool waits_for_pipe);
  [[nodiscard]] bool head_is_everything() const { return head_is_everything_; }

  // Fills `into`, unless the input ends or a pipe pauses. Returns 0 at the end. For a plain file, `lock` is
  // released as soon as the range is reserved, so that threads can read in parallel.
  size_t read(std::span<char> into, std::unique_lock<std::mutex>* lock = nullptr);
  // If the first read() of a compressed file has a `lock`, the queue then decompresses the file.
  void read_ahead_with(ReadAheadQueue* queue) { queue_ = queue; }
  // Files only.
  void rewind();
  // Plain files only.
  void seek(uint64_t offset);

 private:
  size_t read_more(std::span<char> into, std::unique_lock<std::mutex>* lock);
  size_t read_stored(std::span<char> into, std::unique_lock<std::mutex>* lock = nullptr);
  size_t read_decompressed(std::span<char> into);
  size_t read_through_libarchive(std::span<char> into);
  [[nodiscard]] bool is_ready(int wait_ms) const;
  [[nodiscard]] std::string read_prefix() const;
  void start();

  std::shared_ptr<File> file_;  // null if there is a `remote_` or a `stream_`
  std::shared_ptr<RemoteFile> remote_;
  ReadFunction stream_;
  std::string name_;
  uint64_t base_offset_ = 0;  // where the input begins in `file_`
  std::optional<uint64_t> size_;
  int64_t opened_at_ = FileStat::clock();
  FileStat stat_;
  std::string prefix_;  // the first bytes as stored
  std::atomic<uint64_t> file_offset_ = 0;
  std::unique_ptr<Decompressor> decompressor_;
  std::unique_ptr<ArchiveReader> archive_reader_;  // for bzip2 and xz
  uint64_t expanded_ = 0;                          // the bytes that it has given
  std::string compressed_;
  std::string_view pending_;  // the part of compressed_ that is not decompressed yet
  std::string head_;
  size_t head_consumed_ = 0;
  bool head_is_everything_ = false;
  bool pipe_ended_ = false;
  bool has_been_read_ = false;
  ReadAheadQueue* queue_ = nullptr;
  std::shared_ptr<ReadAhead> ahead_;
};

}  // namespace logsmelt::io
