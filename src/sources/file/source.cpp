#include "sources/file/source.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "io/read_ahead.h"
#include "runtime/lake_settings.h"
#include "runtime/settings/budget.h"
#include "sources/file/follower.h"
#include "sources/file/group_loop.h"
#include "sources/file/input_error.h"
#include "sources/file/input_loop.h"
#include "sources/file/path_labels.h"
#include "sources/pipe/source.h"

namespace logsmelt::sources {
namespace {

using runtime::InputReport;

uint64_t stored_size(const ListedInput& input) {
  return input.stat ? static_cast<uint64_t>(input.stat->size) : 0;
}

// It is 0 if standard input or a pipe is among them.
uint64_t total_size(std::span<const ListedInput> inputs) {
  uint64_t total = 0;
  for (const ListedInput& input : inputs) {
    const bool is_pipe = !input.in_folder && input.stat && input.stat->kind == io::FileStat::Kind::other;
    if (is_pipe || input.path == "-") return 0;
    total += stored_size(input);
  }
  return total;
}

// A run that follows would wait for ever for a file of that name. The message leaves out the rest of the URL,
// which may hold a password.
void refuse_url(const std::string& input) {
  static const RE2 kUrl("([A-Za-z][A-Za-z0-9+.-]*://).*", RE2::Latin1);
  std::string scheme;
  if (!RE2::FullMatch(input, kUrl, &scheme) || is_object_url(input) || io::FileStat::of(input)) return;
  throw usage_error(fmt::format("this command cannot read {} inputs", scheme))
      .hint(
          "give files, folders, - for standard input, s3://BUCKET/PREFIX (with --endpoint for OSS, COS or "
          "MinIO), or\n"
          "webhdfs://HOST:9870/PATH; `logsmelt ingest` also reads kafka://BROKERS/TOPIC");
}

// One thread decompresses about as fast as three parse. Two workers seldom wait for each other, so they do it
// themselves, and the text stays in their cache.
std::optional<io::ReadAheadQueue> read_ahead_for(std::span<const ListedInput> inputs,
                                                 runtime::Budget budget) {
  constexpr uint64_t kWorthAThread = uint64_t{256} << 10;
  if (budget.workers <= 2) return std::nullopt;
  std::vector<Path> files;
  for (const ListedInput& input : inputs) {
    if (input.is_regular_file() && stored_size(input) >= kWorthAThread) files.push_back(input.path);
  }
  return io::ReadAheadQueue(std::move(files), 1 + (budget.workers / 3), budget.memory / 8);
}

class FileSource final : public runtime::Source {
 public:
  explicit FileSource(runtime::Run& run)
      : run_(run),
        filter_{.include = run.options.include, .exclude = run.options.exclude},
        inputs_(list_inputs(run.options.inputs, filter_)) {}

  [[nodiscard]] Traits traits() const override { return {}; }

  [[nodiscard]] bool has_input() const override {
    return inputs_.empty() || std::ranges::any_of(inputs_, [](const ListedInput& input) {
             return input.stat || input.path == "-";
           });
  }

  void validate(const runtime::Plan& plan) const override {
    check_path_labels(plan.config->settings);
    for (const std::string& input : run_.options.inputs) {
      if (input == "-" || input == "/dev/stdin") refuse_path_labels(plan.config->settings, "standard input");
    }
  }

  State read(runtime::PipelineInstance& instance) override {
    if (run_.lake == nullptr) {
      read_all(instance, {.read = std::bind_front(read_whole, std::cref(run_), std::ref(instance))});
    } else {
      read_what_is_new(instance, *run_.lake);
    }
    return State::ended;
  }

 private:
  // Adds the handlers that report to the user.
  void read_all(const runtime::PipelineInstance& instance, InputHandlers handlers,
                Ingester* ingester = nullptr) {
    std::optional<io::ReadAheadQueue> queue =
        read_ahead_for(inputs_, runtime::Budget::of(instance.config().run));
    std::vector<ListedInput> inputs = inputs_;
    for (ListedInput& input : inputs) input.read_ahead = queue ? &*queue : nullptr;
    const uint64_t total = total_size(inputs_);
    handlers.progress = [&](uint64_t bytes) { run_.reporter.progress(bytes, total); };
    handlers.failed = std::bind_front(&runtime::Reporter::failed, &run_.reporter);
    handlers.finished = [&](InputReport input) {
      run_.reporter.finished(input);
      run_.report.add(std::move(input));
    };
    if (ingester == nullptr) {
      read_each(inputs, filter_, handlers);
    } else {
      store_each(inputs, filter_, handlers, *ingester);
    }
  }

  void read_what_is_new(runtime::PipelineInstance& instance, lake::Lake& lake) {
    const bool has_new_settings = !runtime::has_parsed_like(lake, instance.pipeline());
    const auto lock = run_.options.redo && !run_.options.dry_run ? lake.lock_maintenance() : nullptr;
    Ingester ingester(instance, lake,
                      {.admission = {.keep_going = run_.options.keep_going},
                       .filter = filter_,
                       .redo = run_.options.redo,
                       .as_new = run_.options.as_new});
    if (!run_.options.redo && !run_.options.as_new) inputs_ = ingester.seen_files().with_rotations(inputs_);
    read_all(instance,
             {.skip = std::bind_front(&Ingester::unchanged, &ingester),
              .read = [&](const ListedInput& input,
                          const Progress& progress) { return ingester.store(input, progress).report; },
              .unpacked = std::bind_front(&Ingester::note_archive, &ingester)},
             &ingester);
    if (has_new_settings) note_new_settings(run_, instance);
  }

  runtime::Run& run_;
  FolderFilter filter_;
  std::vector<ListedInput> inputs_;
};

}  // namespace

InputReport read_whole(const runtime::Run& run, runtime::PipelineInstance& instance,
                       const ListedInput& listed, const Progress& progress) {
  const AdmissionRules rules{.keep_going = run.options.keep_going,
                             .waits_for_pipe = run.options.waits_for_pipe};
  const Admission admission = with_input_errors([&] { return admit(listed, instance.pipeline(), rules); });
  if (!admission.input) return {.status = InputReport::Status::passed_over, .note = admission.why_not};
  const auto labels = labels_for(listed, instance.pipeline().labels);
  if (!labels) throw InputError(labels.error());
  read_lines(instance, admission, {.progress = progress, .labels = &*labels});
  return {.format = admission.format_name(instance.pipeline()),
          .ledger = instance.commit({.source = admission.input->name()}).value_or(Ledger())};
}

void note_new_settings(const runtime::Run& run, runtime::PipelineInstance& instance) {
  if (run.report.count(InputReport::Status::already_stored) == 0) return;
  instance.note_once(
      "these settings are new to the lake, and stored lines stay as they are; --redo reads them again");
}

std::unique_ptr<runtime::Source> open_files(runtime::Run& run) {
  std::ranges::for_each(run.options.inputs, refuse_url);
  if (run.follows() && std::ranges::contains(run.options.inputs, "-")) return follow_standard_input(run);
  return run.follows() ? follow_files(run) : std::make_unique<FileSource>(run);
}

}  // namespace logsmelt::sources
