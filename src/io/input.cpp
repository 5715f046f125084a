#include "io/input.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "io/packing_errors.h"
#include "io/read_ahead.h"

namespace logsmelt::io {
namespace {

constexpr size_t kChunk = size_t{64} << 10;
constexpr size_t kMaxHeadSize = size_t{8} << 20;

void refuse_archive(std::string_view head, std::string_view name) {
  const auto format = archive_format_of(head);
  if (!format) return;
  const bool is_tar = format == Packing::tar;
  throw failure(fmt::format("{} is a {} archive", name, is_tar ? "tar" : "zip"))
      .hint(fmt::format("unpack it with `{}`, and name the file in it", is_tar ? "tar xf" : "unzip"));
}

}  // namespace

Input::Input(const Path& path)
    : file_(std::make_shared<File>(path == "-" ? File::standard_input() : File(path, O_RDONLY))),
      name_(file_->name()),
      stat_(FileStat::of(*file_)) {
  if (stat_.kind == FileStat::Kind::file && path != "-" && path != "/dev/stdin") {
    size_ = static_cast<uint64_t>(stat_.size);
    prefix_ = read_prefix();
  }
  start();
}

Input::Input(std::string name, const Extent& extent)
    : file_(extent.file), name_(std::move(name)), base_offset_(extent.offset), size_(extent.size) {
  start();
}

Input::Input(std::string name, std::shared_ptr<RemoteFile> remote, const FileStat& stat)
    : remote_(std::move(remote)), name_(std::move(name)), size_(stat.size), stat_(stat) {
  start();
}

Input::Input(std::string name, ReadFunction stream) : stream_(std::move(stream)), name_(std::move(name)) {
  start();
}

std::string Input::read_prefix() const {
  constexpr uint64_t kPrefixSize = 4096;
  std::string bytes(std::min(size_.value_or(0), kPrefixSize), '\0');
  bytes.resize(file_->read_at(0, bytes));
  return bytes;
}

uint64_t Input::stored_bytes_read() const {
  return ahead_ ? ahead_->input().file_offset_ : file_offset_;
}

bool Input::is_idle() const {
  constexpr int64_t kIdleNanoseconds = 60'000'000'000;
  return remote_ ? !remote_->is_being_written() : FileStat::clock() - stat_.modified >= kIdleNanoseconds;
}

bool Input::was_rewritten() const {
  return is_file() && !remote_ && stat_.kind == FileStat::Kind::file &&
         (FileStat::of(*file_).size < stat_.size || read_prefix() != prefix_);
}

void Input::start() {
  std::string magic(kMagicSize, '\0');
  size_t size = 0;
  while (const size_t count = size < magic.size() ? read_stored(std::span(magic).subspan(size)) : 0) {
    size += count;
  }
  magic.resize(size);
  decompressor_ = decompressor_for(magic, name());
  const auto compression = compression_of(magic);
  (decompressor_ || compression ? compressed_ : head_) = magic;
  pending_ = compressed_;
  expanded_ = 0;
  archive_reader_ = nullptr;
  if (!compression) return;
  const auto read_compressed = [this](std::span<char> into) {
    return pending_.empty() ? read_stored(into) : std::exchange(pending_, {}).copy(into.data(), into.size());
  };
  archive_reader_ =
      std::make_unique<ArchiveReader>(name_, *compression, ArchiveReader::Source{.read = read_compressed});
  archive_reader_->next();
}

void Input::rewind() {
  ensure(is_file());
  has_been_read_ = false;
  ahead_ = nullptr;
  file_offset_ = 0;
  compressed_.clear();
  head_.clear();
  head_consumed_ = 0;
  start();
}

void Input::seek(uint64_t offset) {
  ensure(!is_compressed() && offset <= size_);
  file_offset_ = offset;
  head_.clear();
  head_consumed_ = 0;
}

bool Input::is_ready(int wait_ms) const {
  if (is_file() || stream_) return true;
  pollfd request{.fd = file_->descriptor(), .events = POLLIN, .revents = 0};
  return poll(&request, 1, wait_ms) != 0;
}

size_t Input::read_stored(std::span<char> into, std::unique_lock<std::mutex>* lock) {
  if (!size_) {
    size_t size = 0;
    // A short wait for more data gives large blocks while the pipe is busy, and low latency when it is not.
    while (!pipe_ended_ && size < into.size() && (size == 0 || is_ready(2))) {
      const size_t count = stream_ ? stream_(into.subspan(size)) : file_->read_some(into.subspan(size));
      pipe_ended_ = count == 0;
      size += count;
    }
    file_offset_ += size;
    return size;
  }
  const uint64_t offset = file_offset_;
  const size_t size = std::min<uint64_t>(into.size(), *size_ - offset);
  file_offset_ += size;
  if (lock != nullptr && size > 0) lock->unlock();
  if (remote_) {
    remote_->read_at(offset, into.first(size));
  } else if (file_->read_at(base_offset_ + offset, into.first(size)) < size) {
    throw failure(fmt::format("{} was truncated while it was being read", name()))
        .hint("run the command again");
  }
  return size;
}

size_t Input::read_decompressed(std::span<char> into) {
  size_t size = 0;
  while (size < into.size()) {
    const size_t produced = decompressor_->decompress(pending_, into.subspan(size));
    size += produced;
    if (produced > 0 || !pending_.empty()) continue;
    if (size > 0 && !is_ready(2)) break;
    compressed_.resize(kChunk);
    pending_ = {compressed_.data(), read_stored(compressed_)};
    if (!pending_.empty()) continue;
    if (decompressor_->complete()) break;
    throw CutOffError(name_, "its compressed data");
  }
  return size;
}

size_t Input::read_through_libarchive(std::span<char> into) {
  const size_t size = archive_reader_->read(into, name_);
  expanded_ += size;
  check_expansion(name_, file_offset_, expanded_);
  return size;
}

size_t Input::read_more(std::span<char> into, std::unique_lock<std::mutex>* lock) {
  if (archive_reader_) return read_through_libarchive(into);
  return decompressor_ ? read_decompressed(into) : read_stored(into, lock);
}

std::optional<Packing> Input::archive_format() {
  // A pipe that has given a line of text may give no more for a long time.
  const auto is_text_pipe = [&] { return !is_file() && head_.contains('\n') && !head_.contains('\0'); };
  while (head_.size() < kTarBlockSize && !is_text_pipe()) {
    const size_t size = head_.size();
    head_.resize(kTarBlockSize);
    head_.resize(size + read_more(std::span(head_).subspan(size), nullptr));
    if (head_.size() == size) break;
  }
  return archive_format_of(head_);
}

std::string_view Input::head(size_t lines, bool waits_for_pipe) {
  constexpr int kPause = 500;
  size_t counted = 0;
  size_t line_start = 0;
  while (head_.size() < kMaxHeadSize) {
    for (size_t end = 0; (end = head_.find('\n', line_start)) != std::string::npos; line_start = end + 1) {
      if (!trim(std::string_view(head_).substr(line_start, end - line_start)).empty()) ++counted;
    }
    if (counted >= lines || (!waits_for_pipe && counted > 0 && pending_.empty() && !is_ready(kPause))) break;
    const size_t size = head_.size();
    head_.resize(size + kChunk);
    head_.resize(size + read_more(std::span(head_).subspan(size), nullptr));
    head_is_everything_ = head_.size() == size;
    if (head_is_everything_) break;
  }
  refuse_archive(head_, name());
  refuse_utf16(head_, name());
  return head_;
}

size_t Input::read(std::span<char> into, std::unique_lock<std::mutex>* lock) {
  if (!std::exchange(has_been_read_, true) && lock != nullptr && queue_ != nullptr && is_compressed()) {
    ahead_ = queue_->take(*this);
  }
  if (ahead_) return ahead_->read(into);
  const size_t copied = head_.copy(into.data(), into.size(), head_consumed_);
  head_consumed_ += copied;
  if (copied == into.size() || (copied > 0 && !is_file())) return copied;
  return copied + read_more(into.subspan(copied), lock);
}

}  // namespace logsmelt::io
