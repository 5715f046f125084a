#include "sources/file/follower.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/deadline.h"
#include "sources/file/following.h"
#include "sources/file/held_files.h"
#include "sources/file/ingester.h"
#include "sources/file/input_error.h"
#include "sources/file/input_loop.h"
#include "sources/file/overlap_messages.h"
#include "sources/file/path_labels.h"
#include "sources/file/unread_bytes.h"

namespace logsmelt::sources {
namespace {

using Clock = std::chrono::steady_clock;
using runtime::InputReport;
using Status = InputReport::Status;
using namespace std::chrono_literals;

class Follower final : public runtime::Source {
 public:
  explicit Follower(runtime::Run& run)
      : run_(run),
        filter_{.include = run.options.include, .exclude = run.options.exclude},
        reports_(run),
        grace_(run.options.signals, kBacklogGrace) {
    run.source_metrics.watch_backlog([this] { return unread_.measure(); });
  }

  [[nodiscard]] Traits traits() const override { return {.is_stream = true}; }

  void validate(const runtime::Plan& plan) const override { check_path_labels(plan.config->settings); }

  // Other settings may read a file that was passed over.
  void use(const runtime::Plan& /*plan*/) override { unchanged_.clear(); }

  State read(runtime::PipelineInstance& instance) override {
    // One more round begins after the signal, for the lines that were written just before it.
    const bool is_last = run_.should_stop();
    has_more_ = false;
    Ingester ingester(instance, *run_.lake,
                      {.admission = {.keep_going = true}, .filter = filter_, .should_yield = [this] {
                         return grace_.is_over() || turn_.has_passed();
                       }});
    read_each(changed_inputs(ingester.seen_files()), filter_,
              {.skip = std::bind_front(&Follower::skip, this, std::ref(ingester)),
               .read = [&](const ListedInput& input, const Progress&) { return store(ingester, input); },
               .unpacked = std::bind_front(&Follower::note_archive, this, std::ref(ingester)),
               .failed =
                   [&](const Error& error) {
                     if (run_.is_news(error.what())) run_.reporter.failed(error);
                   },
               .finished = std::bind_front(&Follower::add_to_report, this)});
    ingester.finish();
    if (is_last) return State::ended;
    return has_more_ ? State::more : State::idle;
  }

  void finish() override { reports_.finish(); }

 private:
  std::vector<ListedInput> changed_inputs(SeenFiles& seen_files) {
    // Every input is tried again now and then, in case its failure was temporary.
    if (next_full_scan_.has_passed()) {
      unchanged_.clear();
      next_full_scan_ = Deadline(10min);
    }
    const auto listed = list_inputs(run_.options.inputs, filter_);
    std::vector<ListedInput> changed;
    std::map<Path, io::FileStat> still_unchanged;
    std::vector<ListedInput> inputs = seen_files.with_rotations(held_.with_unlisted(listed));
    if (run_.metrics.is_served()) unread_.use(inputs);
    for (ListedInput& input : inputs) {
      if (!input.stat && input.problem.empty()) {
        const std::string note = "waiting for " + input.path.string();
        if (!input.in_folder && !reports_.contains(input.path) && run_.is_news(note)) {
          run_.reporter.note(note);
        }
      } else if (const auto known = unchanged_.find(input.path);
                 known != unchanged_.end() && known->second == input.stat) {
        still_unchanged.insert(unchanged_.extract(known));
      } else {
        changed.push_back(std::move(input));
      }
    }
    unchanged_ = std::move(still_unchanged);
    return changed;
  }

  // An input that is only postponed is `passed_over` with no note.
  static bool is_postponed(const InputReport& input) {
    return input.status == Status::passed_over && input.note.empty();
  }

  std::optional<InputReport> skip(Ingester& ingester, const ListedInput& input) {
    if (grace_.is_over()) return InputReport{.status = Status::passed_over};
    if (!input.in_folder && input.stat && input.stat->kind != io::FileStat::Kind::file) {
      throw InputError(
          usage_error(fmt::format("{} is no regular file, and cannot be followed", input.path.string())));
    }
    auto report = ingester.unchanged(input);
    if (report) {
      wait_for_change(input);
      mark_read(input);
    }
    return report;
  }

  InputReport store(Ingester& ingester, const ListedInput& input) {
    if (grace_.is_over()) return {.status = Status::passed_over};
    if (const auto pause = left_out_.find(input.path); pause != left_out_.end()) {
      if (!pause->second.has_passed() && !run_.should_stop()) return {.status = Status::passed_over};
      left_out_.erase(pause);
    }
    turn_ = Deadline(10s);
    const Clock::time_point began = Clock::now();
    try {
      std::atomic<int64_t> reached = 0;
      Ingester::Result result =
          ingester.store(input, [&](uint64_t bytes) { reached = static_cast<int64_t>(bytes); });
      if (result.ended_early) {
        unread_.advance(input, reached);
      } else if (result.report.status == Status::passed_over) {
        unread_.ignore(input);
      } else {
        mark_read(input, reached);
      }
      has_more_ |= result.ended_early;
      if (result.is_caught_up || result.report.status == Status::passed_over) wait_for_change(input);
      return std::move(result.report);
    } catch (const OverlapError&) {
      // A growing file would be compared again in every round, and take the other files' time.
      left_out_.insert_or_assign(
          input.path, Deadline(std::chrono::ceil<std::chrono::milliseconds>(10 * (Clock::now() - began))));
      wait_for_change(input);
      throw;
    } catch (const InputError&) {
      // Rotation renames and compresses files while they are read, so a failure counts only if it lasts.
      if (!input.problem.empty()) throw;
      const Deadline& grace = failing_.try_emplace(input.file(), 10min).first->second;
      const bool has_changed = io::FileStat::of(input.file()) != input.stat;
      const bool is_recent = input.stat && io::FileStat::clock() - input.stat->changed < 2'000'000'000;
      if ((has_changed || is_recent) && !grace.has_passed()) return {.status = Status::passed_over};
      wait_for_change(input);
      throw;
    }
  }

  void note_archive(Ingester& ingester, const ListedInput& archive, std::span<const InputReport> members) {
    if (std::ranges::any_of(members, is_postponed)) return;
    ingester.note_archive(archive, members);
    wait_for_change(archive);
    mark_read(archive);
  }

  // The file may have grown to `reached` since it was listed.
  void mark_read(const ListedInput& input, int64_t reached = 0) {
    if (input.stat) unread_.advance(input, std::max(reached, input.stat->size));
  }

  void wait_for_change(const ListedInput& input) {
    if (input.member) return;  // its archive waits, once all members are done
    failing_.erase(input.path);
    if (input.stat) unchanged_[input.path] = *input.stat;
  }

  void add_to_report(InputReport input) {
    if (!is_postponed(input)) reports_.add(std::move(input));
  }

  runtime::Run& run_;
  FolderFilter filter_;
  HeldFiles held_;
  UnreadBytes unread_;
  std::map<Path, io::FileStat> unchanged_;  // files that have nothing to read until their stat changes
  std::map<Path, Deadline> failing_;
  std::map<Path, Deadline> left_out_;
  FollowedReports reports_;
  Deadline next_full_scan_{0s};
  Deadline turn_{0s};  // for the input being read, so its backlog does not delay the others
  runtime::GracePeriod grace_;
  bool has_more_ = false;
};

}  // namespace

std::unique_ptr<runtime::Source> follow_files(runtime::Run& run) {
  return std::make_unique<Follower>(run);
}

}  // namespace logsmelt::sources
