#include "sources/file/ingester.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "lake/maintenance/rewrite.h"
#include "lake/overlap_registry.h"
#include "sources/file/comparison.h"
#include "sources/file/overlap_messages.h"
#include "sources/file/path_labels.h"
#include "sources/file/recognition.h"

namespace logsmelt::sources {
namespace {

using Status = runtime::InputReport::Status;

// With other settings, a member that was passed over may be read.
std::string member_settings(const engine::Pipeline& pipeline, const FolderFilter& filter) {
  std::string text =
      fmt::format("{}\n{}\n{}", pipeline.reading, join(filter.include, "\t"), join(filter.exclude, "\t"));
  for (const engine::parse::Layout& layout : pipeline.grammar.layouts) text += "\n" + layout.format.name;
  if (pipeline.error_table) text += "\n" + pipeline.tables[*pipeline.error_table].table;
  for (const Path& file : pipeline.files) {
    if (const auto stat = io::FileStat::of(file)) text += fmt::format("\n{}", stat->modified);
  }
  return text;
}

// No chunk may have lines of two owners.
std::vector<int64_t> cuts_around(std::span<const lake::SharedLines> shared) {
  std::set<int64_t> cuts;
  for (const lake::SharedLines& lines : shared) cuts.insert({lines.first, lines.end});
  return {cuts.begin(), cuts.end()};
}

}  // namespace

Ingester::Ingester(runtime::PipelineInstance& instance, lake::Lake& lake, Options options)
    : instance_(instance),
      pipeline_(instance.pipeline()),
      lake_(lake),
      options_(std::move(options)),
      seen_files_(lake.catalog().logs(), pipeline_.labels),
      member_settings_(member_settings(pipeline_, options_.filter)) {}

std::optional<runtime::InputReport> Ingester::unchanged(const ListedInput& listed) {
  if (options_.redo || options_.as_new) return std::nullopt;
  const auto labels = labels_for(listed, pipeline_.labels);
  if (const auto log = labels ? seen_files_.unchanged(listed, *labels) : std::nullopt) {
    if (lake_.catalog().is_incomplete(*log)) return std::nullopt;
    return nothing_new(*log, listed);
  }
  const SeenFiles::ArchiveState state = seen_files_.state_of(listed, member_settings_);
  if (state == SeenFiles::ArchiveState::unread) return std::nullopt;
  if (state == SeenFiles::ArchiveState::stored) return runtime::InputReport{.status = Status::already_stored};
  return runtime::InputReport{.status = Status::passed_over, .note = "it holds no access log"};
}

void Ingester::note_archive(const ListedInput& archive, std::span<const runtime::InputReport> members) {
  if (std::ranges::contains(members, Status::failed, &runtime::InputReport::status)) return;
  const bool has_logs =
      std::ranges::count(members, Status::passed_over, &runtime::InputReport::status) < std::ssize(members);
  seen_files_.note_archive(
      archive, member_settings_,
      has_logs ? SeenFiles::ArchiveState::stored : SeenFiles::ArchiveState::without_logs);
}

bool Ingester::may_resume(const ListedInput& listed) const {
  const auto labels = labels_for(listed, pipeline_.labels);
  return !options_.redo && labels && listed.stat && seen_files_.last_held(*listed.stat, *labels);
}

Ingester::Result Ingester::store(const ListedInput& listed, const Progress& progress) {
  // On a conflict, another writer has stored these lines, so each try has less to do.
  constexpr int kMostTries = 20;
  for (int tries = 0; tries < kMostTries; ++tries) {
    try {
      if (auto result = try_to_store(listed, progress)) return *result;
    } catch (const InputError&) {
      const bool is_on_disk = !listed.member && !listed.remote && listed.stat;
      if (!listed.in_folder || !is_on_disk || io::FileStat::of(listed.path)) throw;
      return {.report = {.status = Status::passed_over, .note = "it was renamed or removed meanwhile"}};
    }
  }
  throw InputError(
      failure(fmt::format("{} keeps being rewritten, or stored by another run", listed.path.string())));
}

std::optional<Ingester::Result> Ingester::try_to_store(const ListedInput& listed, const Progress& progress) {
  Admission admission;
  try {
    admission = with_input_errors([&] { return admit(listed, pipeline_, options_.admission); });
    if (!admission.input) {
      // Like an archive, an object costs too much to be opened by every run.
      if (listed.remote && !listed.remote->has_failed()) note_archive(listed, {});
      return Result{.report = {.status = Status::passed_over, .note = admission.why_not}};
    }
    const auto labels = labels_for(listed, pipeline_.labels);
    if (!labels) throw InputError(labels.error());
    auto target = find_target(admission, *labels);
    if (!target) return std::nullopt;
    target->is_grouped = can_join_group(*target, listed, *admission.input);
    if (!target->is_grouped) commit_group();
    if (target->change.is_separate || target->suspects.empty()) {
      try {
        return append(*target, listed, admission, progress);
      } catch (const MayBeStored&) {  // NOLINT(bugprone-empty-catch): it is compared below
      }
    }
    target = compare_with_others(std::move(*target), *admission.input);
    return target ? append(std::move(*target), listed, admission, progress) : std::nullopt;
  } catch (const OverlapError&) {
    if (admission.input->was_rewritten()) return std::nullopt;
    throw;
  } catch (const InputError& error) {
    const auto now = io::FileStat::of(listed.path);
    const bool has_shrunk = now && listed.stat && now->size < listed.stat->size;
    if (admission.input ? admission.input->was_rewritten() : has_shrunk) return std::nullopt;
    // As when it cannot be opened, an error log that the user has not named does not fail the run.
    if (listed.in_folder && admission.wrapping.is_error_log) {
      return Result{.report = {.status = Status::passed_over, .note = error.what()}};
    }
    throw;
  }
}

// Labels are part of a log's identity, because two servers may write the same lines. But a label can be a
// mistake too. So if only one log begins with these lines, a redo takes it whatever its labels are, unless
// this run has given it those labels.
std::vector<lake::StoredLog> Ingester::candidates_among(std::vector<lake::StoredLog> logs,
                                                        const lake::Labels& labels) const {
  if (!options_.redo || logs.size() != 1 || first_files_.contains(logs.front().id)) {
    std::erase_if(logs, [&](const lake::StoredLog& log) { return log.labels != labels; });
  }
  return logs;
}

// Whether to read the log again because `repair` has retired rows of it.
bool Ingester::restores(const lake::StoredLog& log) {
  if (!lake_.catalog().is_incomplete(log.id)) return false;
  // The sinks would get its lines twice.
  instance_.note_once(
      instance_.has_sinks()
          ? fmt::format("the lake has lost rows of {}; an ingest without sinks restores them", log.name)
          : fmt::format("reading {} again, to restore the rows that the lake has lost", log.name));
  return !instance_.has_sinks();
}

std::optional<Ingester::Target> Ingester::find_target(const Admission& admission,
                                                      const lake::Labels& labels) {
  io::Input& input = *admission.input;
  Target target{.change = {.log = {.id = lake::new_log_id(), .labels = labels, .name = input.name()}}};
  lake::StoredLog& log = target.change.log;
  if (!input.is_file()) {
    if (!options_.redo) return target;
    throw InputError(usage_error(fmt::format("--redo needs a file: {} is always new", input.name())));
  }
  log.key = with_input_errors([&] { return key_of(input); });
  if (group_.keys.contains(log.key)) commit_group();
  const lake::LogRegistry logs = lake_.catalog().logs();
  const lake::StoredLogs stored = logs.with_key(log.key);
  target.change.revision = stored.revision;

  const std::vector<lake::StoredLog> candidates = candidates_among(stored.logs, labels);
  const Recogniser recogniser{.logs = logs, .archives = archives_, .is_whole = [&](std::string_view line) {
                                return engine::is_whole_record(pipeline_, admission.layouts, line);
                              }};
  const auto likely = options_.redo ? std::nullopt : seen_files_.last_held(input.stat(), labels);
  const auto known = with_input_errors([&] { return recogniser.recognise(input, candidates, likely); });
  if (!known) return std::nullopt;
  target.change.is_separate = options_.as_new;
  // Its position counts lines whose rows are gone, or are to be stored now.
  const lake::OverlapRegistry overlaps = logs.overlaps();
  const bool lacks_lines =
      known->log != nullptr && (options_.as_new ? !overlaps.shared_lines(known->log->id).empty()
                                                : overlaps.lacks_lines(known->log->id));
  const bool is_overruled = options_.as_new && known->unchecked_lines > 0;
  if (known->log == nullptr || is_overruled || (lacks_lines && known->is_within)) {
    for (const lake::StoredLog& other : candidates) target.suspects.emplace(other.id, 0);
    if (known->is_within) with_input_errors([&] { input.rewind(); });
    return target;
  }

  log.id = known->log->id;
  target.is_known = true;
  target.is_same_file = likely == log.id;
  target.change.is_separate |= overlaps.is_separate(log.id);
  const bool is_redone = lacks_lines || (options_.redo && !first_files_.contains(log.id)) ||
                         (!known->is_within && restores(log));
  if (is_redone) {
    if (known->is_within) throw InputError(partial_redo_error(input.name(), "the beginning", *known->log));
    start_over(target, *known->log, input);
    return target;
  }
  target.tail = Tail::decode(known->log->tail);
  target.has_more = !known->is_within;
  if (known->unchecked_lines > 0) {
    target.note = fmt::format(
        "taken for the beginning of the log stored from {}, though its last {} lines can no longer be "
        "compared; if they are new, run `logsmelt remove {}` and ingest it again, or pass --as-new to store "
        "all of it as another log",
        known->log->name, known->unchecked_lines, log.id);
  }
  return target;
}

void Ingester::start_over(Target& target, const lake::StoredLog& known, io::Input& input) {
  target.change.log.pruned_before = known.pruned_before;
  target.change.starts_over = true;
  for (const lake::SharedLines& lines : lake_.catalog().logs().overlaps().shared_lines(known.id)) {
    target.suspects.emplace(lines.owner, 0);
  }
  with_input_errors([&] { input.rewind(); });
}

LinesRead Ingester::read_new_lines(const Target& target, const Admission& admission,
                                   const Progress& progress) {
  const io::Input& input = *admission.input;
  LineOptions options{.first_line = target.tail.next_line(),
                      .header = target.tail.header,
                      .log_id = target.change.log.id,
                      .pruned_before = target.change.log.pruned_before,
                      .progress = progress,
                      .labels = &target.change.log.labels,
                      .is_partial = target.is_grouped};
  const std::vector<lake::SharedLines>& shared = target.change.shared;
  const std::vector<int64_t> cuts = cuts_around(shared);
  if (input.is_file()) {
    options.checksums_from = target.tail.end();
    options.shared = shared;
    options.cuts = cuts;
    if (!target.is_compared && !target.is_grouped && !target.change.is_separate) {
      options.stored_anchors = &anchors_for(target);
    }
  }
  if (input.is_file() && !input.is_compressed()) {
    // The server may still be writing a last line that has no newline.
    options.is_finished = [&](std::string_view line) {
      return trim(line).empty() || input.is_idle() ||
             engine::is_whole_record(pipeline_, admission.layouts, line);
    };
    // The comparison holds for the whole file, and a part of it cannot be compared as exactly.
    if (shared.empty() && target.replaced.empty() && !target.change.starts_over) {
      options.should_yield = options_.should_yield;
    }
  }
  try {
    return read_lines(instance_, admission, options);
  } catch (...) {
    drop_group();
    throw;
  }
}

void Ingester::note_seen(const Target& target, const ListedInput& listed, const io::Input& input,
                         bool has_position, bool is_all) {
  const lake::StoredLog& log = target.change.log;
  if (!input.is_file()) return;
  if (!has_position && !(target.is_known && target.change.shared.empty())) {
    // An object without records belongs to no log.
    if (listed.remote && is_all && !target.is_known && target.change.shared.empty()) {
      seen_files_.note_archive(listed, member_settings_, SeenFiles::ArchiveState::stored);
    }
  } else if (listed.member) {
    seen_files_.note_member(listed, log.labels, log.id);
  } else {
    seen_files_.note(listed.path, input.stat(), log.labels, log.id, is_all);
  }
}

std::optional<Ingester::Result> Ingester::append(Target target, const ListedInput& listed,
                                                 const Admission& admission, const Progress& progress) {
  const io::Input& input = *admission.input;
  const lake::LogId log = target.change.log.id;
  const std::vector<lake::SharedLines>& shared = target.change.shared;
  const LinesRead lines = target.has_more ? read_new_lines(target, admission, progress) : LinesRead();
  const bool has_records = instance_.uncommitted_of(log).read() > 0;
  const bool has_position = has_records || (!shared.empty() && !lines.checksums.empty());
  const bool was_rewritten = input.was_rewritten();
  if (target.has_more && (was_rewritten || (!has_position && !target.is_grouped))) {
    instance_.rollback();
    drop_group();
  }
  if (was_rewritten) return std::nullopt;

  Result result{
      .report = has_position || !target.is_known ? runtime::InputReport() : nothing_new(log, listed),
      .is_caught_up = lines.pending_bytes == 0 && !lines.ended_early && input.stat_is_final(),
      .ended_early = lines.ended_early};
  if (has_position && !has_records) result.report.status = Status::already_stored;
  if (!target.note.empty()) result.report.note = target.note;
  result.report.format = admission.format_name(pipeline_);
  result.report.pending_bytes = lines.ended_early ? 0 : lines.pending_bytes;
  note_seen(target, listed, input, has_position, result.is_caught_up);
  if (!has_position) return result;

  if (target.is_grouped) {
    result.report.ledger = instance_.uncommitted_of(log);
    add_to_group(std::move(target), lines);
  } else if (std::optional<Ledger> ledger = commit(std::move(target), lines)) {
    result.report.ledger = std::move(*ledger);
  } else {
    return std::nullopt;
  }
  first_files_.emplace(log, input.name());
  return result;
}

// Moves the log's position past the lines.
void Ingester::advance(Target& target, const LinesRead& lines) {
  lake::LogChange& change = target.change;
  std::vector<lake::SharedLines> all_shared = change.shared;
  // The tail may still have lines that an earlier commit found to be shared.
  if (target.tail.end() > 0) {
    all_shared.append_range(lake_.catalog().logs().overlaps().shared_lines(change.log.id));
  }
  change.advance = encode_checksums(target.tail.extend(lines.checksums, cuts_around(all_shared)));
  change.anchors = group_anchors(lines.anchors);
  // A last line that is not finished has not been read.
  const bool is_line_open = !target.tail.checksums.empty() && target.tail.checksums.back().newlines == 0;
  const int64_t end = target.tail.next_line() + (is_line_open ? 1 : 0);
  std::erase_if(change.shared, [&](const lake::SharedLines& shared) { return shared.first >= end; });
  if (!change.shared.empty()) change.shared.back().end = std::min(change.shared.back().end, end);
  target.tail.header = lines.header;
  change.log.tail = target.tail.encode();
}

runtime::Checkpoint Ingester::checkpoint_for(std::vector<lake::LogChange> positions) {
  runtime::Checkpoint checkpoint{.source = positions.front().log.name};
  checkpoint.changes = {.positions = std::move(positions), .seen_files = seen_files_.take()};
  if (options_.describe) options_.describe(checkpoint);
  return checkpoint;
}

std::optional<Ledger> Ingester::commit(Target target, const LinesRead& lines) {
  advance(target, lines);
  const lake::LogChange& change = target.change;
  runtime::Checkpoint checkpoint = checkpoint_for({change});
  checkpoint.changes.removed_logs = target.replaced;
  std::vector<lake::LogId> removed;
  if (change.starts_over) removed.push_back(change.log.id);
  for (const lake::LogChange& replaced : target.replaced) removed.push_back(replaced.log.id);
  if (!removed.empty()) {
    checkpoint.rewrite = [&](const lake::Rewriter& rewriter, lake::Commit& commit) {
      rewriter.remove_logs(removed, commit);
    };
  }
  return instance_.commit(std::move(checkpoint));
}

runtime::InputReport Ingester::nothing_new(lake::LogId log, const ListedInput& listed) {
  const auto [first, is_first] = first_files_.emplace(log, listed.path);
  if (is_first) return {.status = Status::already_stored};
  return {.status = Status::copy, .note = "a copy of " + first->second};
}

void Ingester::finish() {
  commit_group();
  if (const lake::Commit rest{.seen_files = seen_files_.take()}; !rest.seen_files.empty()) {
    ensure(lake_.catalog().commit(rest));
  }
}

}  // namespace logsmelt::sources
