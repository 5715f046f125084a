#include "sources/bucket/downloads.h"

#include <fmt/format.h>

#include <algorithm>

#include "sources/file/ingester.h"
#include "store/retry.h"

namespace logsmelt::sources {
namespace {

constexpr size_t kDownloadThreads = 16;
constexpr size_t kMostPiecesAhead = 4 * kDownloadThreads;
constexpr size_t kLargestPiece = size_t{4} << 20;
// Workers that share a plain object are a few blocks apart.
constexpr uint64_t kPiecesBehind = 2;

class ObjectChanged : public Error {
 public:
  explicit ObjectChanged(const Error& error) : Error(error) {}
};

}  // namespace

std::string RemoteObject::download(uint64_t offset, size_t length) const {
  if (auto bytes = store_.read(object_, offset, length)) return std::move(*bytes);
  throw ObjectChanged(logsmelt::failure(fmt::format("{} was replaced or removed after it was listed",
                                                    store_.url(object_.key)))
                          .hint("run the command again"));
}

void RemoteObject::copy(uint64_t offset, std::span<char> into) const {
  if (downloads_ == nullptr) {
    download(offset, into.size()).copy(into.data(), into.size());
    return;
  }
  const size_t piece_size = downloads_->piece_size_;
  while (!into.empty()) {
    const Downloads::Piece piece = downloads_->piece_at({.object = number_, .piece = offset / piece_size});
    const size_t size = piece.get().copy(into.data(), into.size(), offset % piece_size);
    offset += size;
    into = into.subspan(size);
  }
}

void RemoteObject::read_at(uint64_t offset, std::span<char> into) {
  // The code for files opens an input more than once, and each attempt may wait for the whole timeout.
  if (const auto earlier = failure()) throw Error(earlier->error);
  try {
    if (!into.empty()) copy(offset, into);
  } catch (const ObjectChanged& error) {
    record(Failure::Kind::changed, error);
    throw;
  } catch (const store::NoAnswer& error) {
    record(Failure::Kind::no_answer,
           logsmelt::failure(fmt::format("cannot read {}: {}", store_.url(object_.key), error.what())));
    throw;
  } catch (const Error& error) {
    record(Failure::Kind::refused, error);
    throw;
  }
}

void RemoteObject::record(Failure::Kind kind, const Error& error) {
  const std::scoped_lock lock(mutex_);
  if (!failure_) failure_ = Failure{.kind = kind, .error = error};
}

std::optional<RemoteObject::Failure> RemoteObject::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

// An object that may join a group is one piece, so its second reading needs no request.
Downloads::Downloads(size_t memory, std::atomic<bool>& is_cancelled)
    : memory_(memory),
      piece_size_(std::clamp<size_t>(memory / kDownloadThreads, Ingester::kLargestGrouped, kLargestPiece)),
      is_cancelled_(is_cancelled) {}

Downloads::~Downloads() {
  for (std::jthread& thread : threads_) thread.request_stop();
  is_cancelled_ = true;
  threads_.clear();
  is_cancelled_ = false;
}

void Downloads::add(std::shared_ptr<RemoteObject> object, bool may_skip) {
  object->downloads_ = this;
  object->number_ = entries_.size();
  entries_.push_back({.object = std::move(object), .may_skip = may_skip});
}

// It is 0 past the object's end.
size_t Downloads::size_of(Place place) const {
  const uint64_t size = entries_[place.object].object->object_.size;
  return std::min<uint64_t>(piece_size_, size - std::min(size, place.piece * piece_size_));
}

// The pieces that will be read next, as many as fit.
std::vector<Downloads::Place> Downloads::places_from(Place place) const {
  std::vector<Place> places{place};
  size_t bytes = ((kPiecesBehind + 1) * piece_size_) + size_of(place);
  while (places.size() < kMostPiecesAhead) {
    const bool skips = place.piece == 0 && entries_[place.object].may_skip;
    ++place.piece;
    if (skips || size_of(place) == 0) place = {.object = place.object + 1};
    if (place.object == entries_.size()) break;
    bytes += size_of(place);
    if (bytes > memory_) break;
    if (size_of(place) > 0) places.push_back(place);
  }
  return places;
}

void Downloads::move_window(Place place) {
  window_start_ = place;
  const std::vector<Place> ahead = places_from(place);
  // The first piece stays, because an input is opened and rewound several times.
  std::erase_if(pieces_, [&](const auto& entry) {
    const Place held = entry.first;
    if (held > place) return held > ahead.back();
    return held.object != place.object || (held.piece > 0 && held.piece + kPiecesBehind < place.piece);
  });
  for (const Place wanted : ahead) {
    if (pieces_.contains(wanted)) continue;
    Request& request = wanted == place ? requests_.emplace_front() : requests_.emplace_back();
    request.place = wanted;
    pieces_.emplace(wanted, request.bytes.get_future());
    if (threads_.size() < kDownloadThreads) threads_.emplace_back(std::bind_front(&Downloads::work, this));
    has_requests_.notify_one();
  }
}

Downloads::Piece Downloads::piece_at(Place place) {
  const std::scoped_lock lock(mutex_);
  // A zip is read from its end first, and a known log is read again for each comparison.
  const Entry& entry = entries_[place.object];
  const bool is_kept_whole = !entry.may_skip && entry.object->object_.size <= memory_ / 2;
  const Place start = is_kept_whole ? Place{.object = place.object} : place;
  if (window_start_ < start) move_window(start);
  if (!pieces_.contains(place)) move_window(place);
  return pieces_.at(place);
}

void Downloads::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (has_requests_.wait(lock, stop, [&] { return !requests_.empty(); }) && !stop.stop_requested()) {
    Request request = std::move(requests_.front());
    requests_.pop_front();
    lock.unlock();
    try {
      const RemoteObject& object = *entries_[request.place.object].object;
      request.bytes.set_value(object.download(request.place.piece * piece_size_, size_of(request.place)));
    } catch (...) {
      request.bytes.set_exception(std::current_exception());
    }
    lock.lock();
  }
}

}  // namespace logsmelt::sources
