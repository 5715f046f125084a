#include "sources/pipe/source.h"

#include <fmt/format.h>

#include <mutex>
#include <utility>

#include "core/deadline.h"
#include "core/random_id.h"
#include "runtime/pipeline_instance.h"
#include "runtime/stream_log.h"
#include "sources/file/path_labels.h"
#include "sources/line_stream.h"
#include "sources/pipe/reader.h"

namespace logsmelt::sources {
namespace {

constexpr std::string_view kPipeName = "standard input";

// A pipe cannot be read again, so each batch stays in memory until it is committed.
class PipeSource final : public runtime::Source {
 public:
  explicit PipeSource(runtime::Run& run)
      : run_(run), log_name_(fmt::format("{} {}-{}", kPipeName, now(), random_id(8))) {}

  [[nodiscard]] Traits traits() const override { return {.is_stream = true, .needs_memory = true}; }

  void validate(const runtime::Plan& plan) const override {
    refuse_path_labels(plan.config->settings, kPipeName);
  }
  void use(const runtime::Plan& /*plan*/) override { stream_.forget_format(); }

  State read(runtime::PipelineInstance& instance) override {
    if (!is_storing_) fill_batch(instance.config());
    const bool gives_up = reader_.has_ended() || (batch_.empty() && rest_is_due_.has_passed());
    if (!batch_.empty() || (gives_up && stream_.size() > 0)) {
      is_storing_ = true;
      store(instance, gives_up ? LineStream::More::none : LineStream::More::later);
    }
    is_storing_ = is_failing_ = false;
    return reader_.has_ended() ? State::ended : State::more;
  }

  bool recover(const Error& error) override {
    if (!is_storing_ || run_.should_stop()) return false;
    if (!std::exchange(is_failing_, true)) {
      run_.reporter.failed(error);
      run_.reporter.warn("standard input is not read until its last lines can be stored");
    }
    return true;
  }

  void finish() override {
    using Status = runtime::InputReport::Status;
    if (is_storing_) {
      run_.reporter.warn(fmt::format("{} lines were read from standard input, and may not be stored",
                                     std::ranges::count(batch_, '\n')));
    }
    run_.report.add({.name = "-",
                     .status = run_.report.was_stopped ? Status::failed : Status::read,
                     .ledger = run_.report.ledger});
  }

 private:
  void fill_batch(const runtime::Config& config) {
    using std::chrono::milliseconds;
    const size_t longest = config.pipeline.grammar.max_record_size;
    const size_t largest = runtime::Budget::of(config.run).memory / 8;
    const milliseconds length(config.run.interval * 3 / 4);
    const milliseconds wait = std::clamp(length, milliseconds(1), milliseconds(100));
    const Deadline end(length);
    do {
      reader_.read(batch_, longest, wait);
    } while (!reader_.has_ended() && !run_.should_stop() && !end.has_passed() && batch_.size() < largest);
    if (run_.should_stop()) drain(longest, 2 * largest);
    if (reader_.has_ended()) reader_.finish(batch_);
  }

  // Takes what is in the pipe already, and gives the writer a moment to finish its line.
  void drain(size_t longest, size_t largest) {
    const Deadline end(std::chrono::seconds(1));
    while (!reader_.has_ended() && !end.has_passed() &&
           (batch_.size() < largest || reader_.is_inside_line())) {
      if (!reader_.read(batch_, longest, std::chrono::milliseconds(20)) && !reader_.is_inside_line()) break;
    }
    reader_.finish(batch_);
  }

  void store(runtime::PipelineInstance& instance, LineStream::More more) {
    runtime::StreamLog log(*run_.lake, instance.pipeline().labels, log_name_);
    const std::string position = std::to_string(batches_ + 1);
    // A round can fail after the lake has committed it.
    const bool is_stored = log.position() == position;
    LineStream stream = process(instance, more,
                                {.records = {.texts = {}, .source = kPipeName, .log_id = log.id()},
                                 .pruned_before = log.pruned_before(),
                                 .is_stored = is_stored});
    if (!instance.commit(
            {.source = std::string(kPipeName), .changes = {.positions = {log.advance(position)}}})) {
      throw failure("another writer has changed the lake's record of this input");
    }
    stream_ = std::move(stream);
    batch_.clear();
    ++batches_;
    rest_is_due_ = Deadline(std::chrono::seconds(5));
  }

  // Returns the stream as it is after the batch.
  LineStream process(runtime::PipelineInstance& instance, LineStream::More more, runtime::Chunk base) const {
    LineStream stream = stream_;
    std::string_view rest = batch_;
    std::string note;
    std::mutex mutex;
    std::atomic<bool> is_done = false;
    const auto task = [&](runtime::Worker& worker) {
      LineBlock block;
      for (std::unique_lock lock(mutex); !is_done; lock.lock()) {
        if (!rest.empty()) stream.add(rest);
        if (rest.empty()) is_done = true;
        stream.take(block, instance.pipeline(), rest.empty() ? more : LineStream::More::at_hand);
        if (!block.note.empty()) note = block.note;
        const runtime::Chunk chunk = block.chunk(base);
        ++base.index;
        lock.unlock();
        worker.process(chunk);
      }
    };
    instance.read({.bytes = batch_.size(), .task = task, .cancel = [&] { is_done = true; }});
    instance.note_once(note);
    return stream;
  }

  runtime::Run& run_;
  std::string log_name_;
  PipeReader reader_;
  std::string batch_;
  LineStream stream_;  // as it was before the batch
  uint64_t batches_ = 0;
  Deadline rest_is_due_{
      std::chrono::seconds(0)};  // of a split line or an error message that the stream holds
  bool is_storing_ = false;
  bool is_failing_ = false;
};

}  // namespace

std::unique_ptr<runtime::Source> follow_standard_input(runtime::Run& run) {
  if (run.options.inputs.size() > 1) {
    throw usage_error("with --follow, standard input must be the only input")
        .hint("start another `logsmelt ingest --follow` for the others; they can share the lake");
  }
  return std::make_unique<PipeSource>(run);
}

}  // namespace logsmelt::sources
