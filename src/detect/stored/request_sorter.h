#pragma once

#include <deque>
#include <functional>
#include <string>

#include "core/buffer.h"
#include "detect/scoring/request.h"
#include "io/sorted_runs.h"

namespace logsmelt::detect {

// Sorts requests by client and then by time. It spills to disk if they do not fit in `memory`.
class RequestSorter {
 public:
  // A marker represents a request in the count of its block. A block's markers come before all its requests.
  using Visitor = std::function<void(const Request& request, bool is_marker)>;

  explicit RequestSorter(size_t memory) : memory_(memory) {}

  [[nodiscard]] size_t memory_limit() const { return memory_; }
  // It copies the request's path.
  void add(Request request);
  void add_marker(Request request);
  // Visits everything in order and leaves the sorter empty.
  void drain(const Visitor& visit);

 private:
  void add_to_buffer(const Request& request, Buffer<Request>& buffer);
  void drain_buffers(const Visitor& visit);
  void spill();

  size_t memory_;
  Buffer<Request> requests_;
  Buffer<Request> markers_;
  std::deque<std::string> paths_;
  size_t path_bytes_ = 0;
  io::SortedRuns runs_;
};

}  // namespace logsmelt::detect
