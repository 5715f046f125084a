#include "sources/pipe/reader.h"

#include <fcntl.h>
#include <poll.h>

#include <utility>

#include "core/error.h"
#include "io/decompressor.h"
#include "io/packing.h"

namespace logsmelt::sources {
namespace {

constexpr int kPipeSize = 1 << 20;

void require_text(std::string_view start, const std::string& name) {
  refuse_utf16(start, name);
  if (!io::compression_of(start) && !io::archive_format_of(start) &&
      !io::decompressor_for(start.substr(0, io::kMagicSize), name)) {
    return;
  }
  throw usage_error("--follow reads plain text from standard input, and this is compressed or an archive")
      .hint("leave out --follow, or decompress it first");
}

}  // namespace

PipeReader::PipeReader() : buffer_(kPipeSize) {
  // So that the writer does not have to wait during a commit. It does no harm if this fails.
  fcntl(file_.descriptor(), F_SETPIPE_SZ, kPipeSize);
}

bool PipeReader::read(std::string& lines, size_t longest, std::chrono::milliseconds wait) {
  pollfd watched{.fd = file_.descriptor(), .events = POLLIN, .revents = 0};
  if (has_ended_ || poll(&watched, 1, static_cast<int>(wait.count())) <= 0) return false;
  std::string_view bytes(buffer_.data(), file_.read_some(buffer_));
  has_ended_ = bytes.empty();
  if (!std::exchange(has_begun_, true)) require_text(bytes, file_.name());
  if (const size_t last = bytes.rfind('\n'); last != std::string_view::npos) {
    lines.append(unfinished_).append(bytes.substr(0, last + 1));
    unfinished_.clear();
    bytes.remove_prefix(last + 1);
  }
  if (unfinished_.size() <= longest) unfinished_ += bytes;
  return !has_ended_;
}

void PipeReader::finish(std::string& lines) {
  if (!unfinished_.empty()) lines.append(std::exchange(unfinished_, {})) += '\n';
  has_ended_ = true;
}

}  // namespace logsmelt::sources
