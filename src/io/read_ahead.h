#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <map>
#include <thread>

#include "core/buffer.h"
#include "io/input.h"

namespace logsmelt::io {

// Decompresses a file on a thread of its own, ahead of its reader.
class ReadAhead {
 public:
  // The thread pauses while `memory` bytes are waiting.
  ReadAhead(std::unique_ptr<Input> input, size_t memory);

  [[nodiscard]] const Input& input() const { return *input_; }
  // Like Input::read(). A failure is thrown after the bytes that came before it.
  size_t read(std::span<char> into);

 private:
  void run(const std::stop_token& stop);

  std::unique_ptr<Input> input_;
  size_t max_pieces_;
  std::mutex mutex_;  // guards what follows
  std::condition_variable_any changed_;
  std::deque<Buffer<char>> pieces_;
  size_t consumed_ = 0;  // of the first piece
  std::vector<Buffer<char>> spare_;
  bool has_ended_ = false;
  std::exception_ptr failure_;
  std::jthread thread_;
};

// Decompresses several files at once, for a reader that takes them one after another.
class ReadAheadQueue {
 public:
  ReadAheadQueue(std::vector<Path> files, size_t at_once, size_t memory)
      : files_(std::move(files)), at_once_(at_once), memory_(memory) {}

  // Returns the text of `input` from its start, or null if the file is not in the list or has changed. This
  // starts on the files that follow it.
  std::shared_ptr<ReadAhead> take(const Input& input);

 private:
  void start(size_t index);

  std::vector<Path> files_;
  size_t at_once_;
  size_t memory_;
  std::map<size_t, std::shared_ptr<ReadAhead>> started_;
};

}  // namespace logsmelt::io
