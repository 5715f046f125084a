#pragma once

#include <map>
#include <set>

#include "core/deadline.h"
#include "sources/file/archive_cache.h"
#include "sources/file/lines.h"
#include "sources/file/overlap.h"
#include "sources/file/seen_files.h"

namespace logsmelt::sources {

// Stores the new lines of one input after another, each in one commit. Small inputs that are new may form a
// group, which shares one commit. It lasts for one round of inputs.
class Ingester {
 public:
  static constexpr size_t kLargestGrouped = size_t{1} << 20;  // as stored

  struct Options {
    AdmissionRules admission{};
    FolderFilter filter{};
    bool redo = false;    // an input's stored rows are replaced
    bool as_new = false;  // an input's lines are stored even if another log has them
    // Whether to commit what has been read of a plain file, and leave the rest. Called on any thread.
    std::function<bool()> should_yield{};
    // Completes each checkpoint, as with the source's lag.
    std::function<void(runtime::Checkpoint& checkpoint)> describe{};
  };

  struct Result {
    runtime::InputReport report{};
    bool is_caught_up = false;  // there is nothing more to read until the file's stat changes
    bool ended_early = false;
  };

  Ingester(runtime::PipelineInstance& instance, lake::Lake& lake, Options options);

  // The report of a file or an archive that the lake has read to its end, and that has not changed since.
  std::optional<runtime::InputReport> unchanged(const ListedInput& listed);
  // Remembers an archive for unchanged(), if none of its members has to be read again.
  void note_archive(const ListedInput& archive, std::span<const runtime::InputReport> members);
  // Whether it was shorter or unfinished when last read, so that little more than its end may be needed.
  [[nodiscard]] bool may_resume(const ListedInput& listed) const;
  // Throws InputError if the input is at fault. The result for a group's member holds only if take_dropped()
  // does not name it after finish().
  Result store(const ListedInput& listed, const Progress& progress = {});
  // Objects may always join a group. Files may only while this is on.
  void group_files(bool is_on) { groups_files_ = is_on; }
  [[nodiscard]] bool has_group() const { return !group_.changes.empty(); }
  // Commits the group, and records the files that had no new lines.
  void finish();
  // Gives up the group, whose rows have been rolled back or will never be committed.
  void drop_group();
  // The inputs whose group was not committed, as when another run stored one of them first.
  std::set<std::string> take_dropped() { return std::exchange(dropped_, {}); }

  SeenFiles& seen_files() { return seen_files_; }

 private:
  // The log that an input's lines belong to, and where they begin.
  struct Target {
    lake::LogChange change;
    Tail tail{};
    bool is_known = false;
    bool has_more = true;
    std::string note{};
    bool is_same_file = false;  // as when the known log was last read
    bool is_compared = false;   // with the other logs, so `change.shared` is complete
    Suspects suspects{};        // logs to compare it with, whatever the anchors say
    std::vector<lake::LogChange> replaced{};
    bool is_grouped = false;
  };

  // The logs that have been read and not yet committed.
  struct Group {
    std::vector<lake::LogChange> changes{};
    std::set<std::string> keys{};
    UncommittedAnchors anchors{};
    size_t position_bytes = 0;
    Deadline due{std::chrono::seconds(0)};
  };

  // Each returns nothing if the file or the lake has changed meanwhile. The input is then tried again.
  std::optional<Result> try_to_store(const ListedInput& listed, const Progress& progress);
  std::optional<Target> find_target(const Admission& admission, const lake::Labels& labels);
  std::optional<Target> compare_with_others(Target target, io::Input& input);
  std::optional<Result> append(Target target, const ListedInput& listed, const Admission& admission,
                               const Progress& progress);
  std::optional<Ledger> commit(Target target, const LinesRead& lines);

  bool can_join_group(const Target& target, const ListedInput& listed, io::Input& input);
  void add_to_group(Target target, const LinesRead& lines);
  void commit_group();

  void advance(Target& target, const LinesRead& lines);
  runtime::Checkpoint checkpoint_for(std::vector<lake::LogChange> positions);
  void note_seen(const Target& target, const ListedInput& listed, const io::Input& input, bool has_position,
                 bool is_all);
  [[nodiscard]] std::vector<lake::StoredLog> candidates_among(std::vector<lake::StoredLog> logs,
                                                              const lake::Labels& labels) const;
  bool restores(const lake::StoredLog& log);
  LinesRead read_new_lines(const Target& target, const Admission& admission, const Progress& progress);
  void start_over(Target& target, const lake::StoredLog& known, io::Input& input);
  void replace_spanned_logs(Target& target, Overlap& overlap);
  AnchorIndex& anchors_for(const Target& target);
  runtime::InputReport nothing_new(lake::LogId log, const ListedInput& listed);

  runtime::PipelineInstance& instance_;
  const engine::Pipeline& pipeline_;
  lake::Lake& lake_;
  Options options_;
  SeenFiles seen_files_;
  std::string member_settings_;
  ArchiveCache archives_;
  std::optional<AnchorIndex> anchors_for_files_;  // it lasts from one input to the next
  std::optional<AnchorIndex> anchors_for_growth_;
  std::map<lake::LogId, std::string> first_files_;  // for each log of this round, the first file that held it
  bool groups_files_ = false;
  Group group_;
  std::set<std::string> dropped_;
};

}  // namespace logsmelt::sources
