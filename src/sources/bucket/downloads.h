#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "core/error.h"
#include "io/remote_file.h"
#include "store/object_store.h"

namespace logsmelt::sources {

class Downloads;

// An object, as the code for files reads it. It remembers why a read failed, because that code treats all
// errors of an input alike.
class RemoteObject final : public io::RemoteFile {
 public:
  struct Failure {
    enum class Kind : uint8_t { refused, no_answer, changed };

    Kind kind;
    Error error;
  };

  // Unless it is added to a Downloads, each read is a request.
  RemoteObject(store::ObjectStore& store, store::Object object) : store_(store), object_(std::move(object)) {}

  void read_at(uint64_t offset, std::span<char> into) override;
  [[nodiscard]] bool has_failed() const override { return failure().has_value(); }
  [[nodiscard]] bool is_being_written() const override { return object_.is_being_written; }
  [[nodiscard]] std::optional<Failure> failure() const;

 private:
  friend class Downloads;

  [[nodiscard]] std::string download(uint64_t offset, size_t length) const;
  void copy(uint64_t offset, std::span<char> into) const;
  void record(Failure::Kind kind, const Error& error);

  store::ObjectStore& store_;
  store::Object object_;
  Downloads* downloads_ = nullptr;
  size_t number_ = 0;  // its place in `downloads_`
  mutable std::mutex mutex_;
  std::optional<Failure> failure_;
};

// Downloads a list of objects in pieces, several at a time, ahead of the place that is being read. A piece is
// one request, so a broken connection repeats only that piece.
class Downloads {
 public:
  // `is_cancelled` is set while the last requests end. The store's RetryPolicy must watch it.
  Downloads(size_t memory, std::atomic<bool>& is_cancelled);
  Downloads(const Downloads&) = delete;
  Downloads& operator=(const Downloads&) = delete;
  ~Downloads();

  // In the order of reading, and before any is read. An object must not be read after this is destroyed.
  // `may_skip` means that the reader may jump from its first piece to its end.
  void add(std::shared_ptr<RemoteObject> object, bool may_skip);

 private:
  friend class RemoteObject;

  using Piece = std::shared_future<std::string>;

  struct Place {
    size_t object = 0;
    uint64_t piece = 0;

    auto operator<=>(const Place&) const = default;
  };

  struct Entry {
    std::shared_ptr<RemoteObject> object;
    bool may_skip;
  };

  struct Request {
    Place place;
    std::promise<std::string> bytes;
  };

  Piece piece_at(Place place);
  [[nodiscard]] size_t size_of(Place place) const;
  [[nodiscard]] std::vector<Place> places_from(Place place) const;
  void move_window(Place place);
  void work(const std::stop_token& stop);

  size_t memory_;
  size_t piece_size_;
  std::atomic<bool>& is_cancelled_;
  std::vector<Entry> entries_;
  std::mutex mutex_;  // guards what follows
  std::condition_variable_any has_requests_;
  std::optional<Place> window_start_;
  std::map<Place, Piece> pieces_;
  std::deque<Request> requests_;
  std::vector<std::jthread> threads_;
};

}  // namespace logsmelt::sources
