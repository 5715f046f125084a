#include "io/read_ahead.h"

#include <algorithm>

#include "core/error.h"

namespace logsmelt::io {
namespace {

constexpr size_t kPieceSize = size_t{256} << 10;

}  // namespace

ReadAhead::ReadAhead(std::unique_ptr<Input> input, size_t memory)
    : input_(std::move(input)),
      max_pieces_(1 + (memory / kPieceSize)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void ReadAhead::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!has_ended_ && changed_.wait(lock, stop, [&] { return pieces_.size() < max_pieces_; }) &&
         !stop.stop_requested()) {
    Buffer<char> piece;
    if (!spare_.empty()) {
      piece = std::move(spare_.back());
      spare_.pop_back();
    }
    lock.unlock();
    std::exception_ptr failure;
    try {
      piece.resize(kPieceSize);
      piece.resize(input_->read(piece));
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    has_ended_ = failure || piece.empty();
    if (!has_ended_) pieces_.push_back(std::move(piece));
    changed_.notify_all();
  }
}

size_t ReadAhead::read(std::span<char> into) {
  std::unique_lock lock(mutex_);
  size_t size = 0;
  while (size < into.size()) {
    changed_.wait(lock, [&] { return has_ended_ || !pieces_.empty(); });
    if (pieces_.empty()) {
      if (failure_) std::rethrow_exception(failure_);
      break;
    }
    const size_t count = std::string_view(pieces_.front()).copy(&into[size], into.size() - size, consumed_);
    size += count;
    consumed_ += count;
    if (consumed_ < pieces_.front().size()) continue;
    spare_.push_back(std::move(pieces_.front()));
    pieces_.pop_front();
    consumed_ = 0;
    // Waking the thread for every piece would cost more than the piece.
    if (pieces_.size() <= max_pieces_ * 3 / 4) changed_.notify_all();
  }
  return size;
}

void ReadAheadQueue::start(size_t index) try {
  if (started_.contains(index)) return;
  auto input = std::make_unique<Input>(files_[index]);
  const bool is_text = input->is_compressed() && !input->archive_format();
  started_[index] = is_text ? std::make_shared<ReadAhead>(std::move(input), memory_ / at_once_) : nullptr;
} catch (const Error&) {
  started_[index] = nullptr;  // its reader meets the same error, and decides what it means
}

std::shared_ptr<ReadAhead> ReadAheadQueue::take(const Input& input) {
  const auto index =
      static_cast<size_t>(std::ranges::find(files_, input.name(), &Path::native) - files_.begin());
  if (index == files_.size()) return nullptr;
  started_.erase(started_.begin(), started_.lower_bound(index));
  for (size_t next = index; next < std::min(index + at_once_, files_.size()); ++next) start(next);
  const std::shared_ptr<ReadAhead> ahead = std::move(started_.extract(index).mapped());
  const bool is_same = ahead && input.stat_is_final() && ahead->input().stat_is_final() &&
                       ahead->input().stat() == input.stat();
  return is_same ? ahead : nullptr;
}

}  // namespace logsmelt::io
