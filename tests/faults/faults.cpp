// FAULT="KIND STEP LAKE" strikes at that step of the command. The kinds are:
//   error    the operation fails, once
//   full     the disk is full from there on
//   crowded  from the start, no data can be written and no folder made, until a Parquet file is removed
//   kill     the process dies
//   power    the power fails, and nothing that was not synced survives
//   data     the same, but folders survive as they are, with whatever names were made or removed
//   none     nothing happens, but each step is listed on standard error
// A step past the last strikes when the command has finished.
#include "faults.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <sstream>
#include <utility>

#include "power_cut.h"

namespace logsmelt {
namespace {

using lake::disk::Operation;

class Faults {
 public:
  Faults() {
    const char* plan = std::getenv("FAULT");  // NOLINT(concurrency-mt-unsafe): before main
    std::string lake;
    std::istringstream(plan == nullptr ? "" : plan) >> kind_ >> fatal_step_ >> lake;
    // It lists and opens every file, which fails if another process is still using the lake.
    if (kind_ == "power" || kind_ == "data") {
      power_ = std::make_unique<PowerCut>(std::filesystem::absolute(lake));
    }
    lake::disk::set_fault_hook(inject);
    route_catalog_through_seam();
  }
  Faults(const Faults&) = delete;
  Faults& operator=(const Faults&) = delete;
  ~Faults() {
    if (step_ < fatal_step_) crash_if_asked();
  }

  int before(Operation operation, const Path& path) {
    constexpr std::array kNames{"create", "write",       "sync",         "rename",
                                "remove", "make_folder", "remove_folder"};
    const std::scoped_lock lock(mutex_);
    // SQLite writes a page at a time. Of a run of writes to one file, the first two stand for the rest.
    run_ = operation == Operation::write && path == last_path_ ? run_ + 1 : 0;
    last_path_ = operation == Operation::write ? path : Path();
    const bool is_step = run_ < 2;
    step_ += is_step ? 1 : 0;
    if (is_step && kind_ == "none") {
      fmt::print(stderr, "step {} {}\n", kNames[std::to_underlying(operation)], path.string());
    }
    if (is_step && step_ == fatal_step_) {
      crash_if_asked();
      if (kind_ == "error") return EIO;
    }
    const bool takes_room = operation != Operation::remove && operation != Operation::remove_folder;
    if (kind_ == "full" && step_ >= fatal_step_ && takes_room) return ENOSPC;
    has_room_ |= operation == Operation::remove && path.extension() == ".parquet";
    const bool takes_blocks = operation == Operation::write || operation == Operation::make_folder;
    if (kind_ == "crowded" && takes_blocks && !has_room_) return ENOSPC;
    if (power_ && operation == Operation::sync) power_->sync(path);
    return 0;
  }

 private:
  void crash_if_asked() {
    constexpr int kKilled = 137;
    if (power_) power_->cut(kind_ == "data");
    if (power_ || kind_ == "kill") _exit(kKilled);
  }

  std::string kind_;
  int fatal_step_ = 0;
  std::mutex mutex_;
  int step_ = 0;
  int run_ = 0;
  bool has_room_ = false;
  Path last_path_;
  std::unique_ptr<PowerCut> power_;  // null unless the fault is a power cut
};

Faults faults;  // NOLINT(bugprone-throwing-static-initialization): it must be in place before main

}  // namespace

int inject(Operation operation, const Path& path) {
  return faults.before(operation, path);
}

}  // namespace logsmelt
