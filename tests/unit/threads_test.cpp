// Whole runs on several threads. `make test-tsan` runs every test named *Threads* under ThreadSanitizer.
#include <fcntl.h>
#include <fmt/format.h>

#include <thread>

#include "engine/presets.h"
#include "lake/maintenance/verify.h"
#include "outputs/kinds.h"
#include "outputs/stats/aggregator.h"
#include "outputs/text/output.h"
#include "runtime/runner.h"
#include "sources/file/source.h"
#include "sources/kinds.h"
#include "support.h"

namespace logsmelt {
namespace {

struct StrictReporter : runtime::Reporter {
  void progress(uint64_t /*done*/, uint64_t /*total*/) override {}
  void failed(const Error& error) override { ADD_FAILURE() << error.render(); }
  void finished(const runtime::InputReport& /*input*/) override {}
  void totals(const Ledger& ledger) override { read = ledger.read(); }
  void note(std::string_view /*text*/) override {}
  void warn(std::string_view text) override { ADD_FAILURE() << text; }

  std::atomic<uint64_t> read = 0;
};

std::string lines(int first, int last, size_t padding = 0) {
  std::string text;
  for (int number = first; number < last; ++number) {
    text += combined_line(fmt::format("GET /{}?{} HTTP/1.1", number, std::string(padding, 'x')),
                          fmt::format("10.0.{}.{}", number / 256 % 256, number % 256)) +
            '\n';
  }
  return text;
}

constexpr runtime::Components kComponents{.sources = sources::kKinds, .outputs = outputs::kKinds};

class Threads : public testing::Test {
 protected:
  static constexpr int kLargeLog = 20'000;

  [[nodiscard]] config::Setting settings() const {
    config::Setting all = engine::preset_settings("web");
    all.overlay(
        config::parse_toml("mask.key_file = 'key'\nrun = { threads = 4, tz = 'UTC', interval = '50ms' }",
                           scratch_.path() / "site.toml"));
    return all;
  }

  // Large enough for three workers.
  std::string large_log() { return scratch_.write("large.log", lines(0, kLargeLog, 900)); }

  void run_files(runtime::RunOptions options, lake::Lake* lake, const runtime::Runner::Options& how) {
    runtime::Run run{.options = std::move(options), .reporter = reporter_, .lake = lake};
    const auto source = sources::open_files(run);
    runtime::Runner(run, *source, config_, how).run();
  }

  lake::Lake open_lake() {
    return lake::Lake::open_or_create(scratch_.path() / "lake", std::nullopt, pipeline_.tables);
  }

  int64_t stored_rows() {
    int64_t rows = 0;
    for (const lake::DataFile& file : open_lake().snapshot().files) {
      rows += file.table == "hits" ? file.rows : 0;
    }
    return rows;
  }

  Scratch scratch_;
  Path key_ = scratch_.write("key", "a key that is long enough");
  std::shared_ptr<const runtime::Config> config_ =
      std::make_shared<const runtime::Config>(runtime::Config::compile(settings(), kComponents));
  const engine::Pipeline& pipeline_ = config_->pipeline;
  StrictReporter reporter_;
};

TEST_F(Threads, TwoIngestsOfOneLogStoreItOnce) {
  const std::string log = large_log();
  const auto store = [&] {
    lake::Lake lake = open_lake();
    run_files({.inputs = {log}}, &lake, {.outputs = outputs::kKinds});
  };
  std::jthread other(store);
  store();
  other.join();
  EXPECT_EQ(stored_rows(), kLargeLog);
}

TEST_F(Threads, PipeKeepsTheOrderOfItsInput) {
  File out(scratch_.path() / "out", O_WRONLY | O_CREAT);
  outputs::TextOutput output(out, outputs::TextFormat::tsv, 0, {pipeline_.tables.front().index_of("path")});
  run_files({.inputs = {large_log()}}, nullptr,
            {.output = &output, .engine = {.columns = std::vector<std::string>{"path"}}});
  std::string expected;
  for (int number = 0; number < kLargeLog; ++number) expected += fmt::format("/{}\n", number);
  EXPECT_TRUE(read_text_file(out.name()) == expected);
}

TEST_F(Threads, AnAggregatorThatSpillsStaysExact) {
  const auto aggregator = outputs::make_traffic_aggregator(
      pipeline_.tables.front(),
      {.zone = Zone::named("UTC"), .day = {}, .spider_keywords = {}, .memory = 1 << 17});
  run_files({.inputs = {large_log()}}, nullptr,
            {.output = aggregator.get(), .engine = {.columns = aggregator->columns()}});
  File out(scratch_.path() / "out", O_WRONLY | O_CREAT);
  aggregator->write_result(*render::make_jsonl_writer(out));
  EXPECT_THAT(read_text_file(out.name()), testing::HasSubstr(fmt::format(R"("ips": {},)", kLargeLog)));
}

TEST_F(Threads, AFollowerMergesAndReloadsBesideAReader) {
  constexpr int kBatches = 30;
  File log(scratch_.path() / "access.log", O_WRONLY | O_CREAT | O_APPEND);
  runtime::ConfigLoader loader([&] { return settings(); }, std::nullopt, kComponents, reporter_);
  runtime::Signals signals;
  std::jthread follower([&] {
    lake::Lake lake = open_lake();
    run_files({.inputs = {log.name()}, .signals = &signals}, &lake,
              {.outputs = outputs::kKinds, .loader = &loader});
  });
  for (int batch = 1; batch <= kBatches && !HasFailure(); ++batch) {
    log.write(lines((batch - 1) * 10, batch * 10));
    if (batch == kBatches / 2) signals.ask_to_reload();
    while (std::cmp_less(reporter_.read.load(), batch * 10) && !HasFailure()) std::this_thread::yield();
    EXPECT_EQ(stored_rows(), batch * 10);
  }
  signals.ask_to_stop();
  follower.join();
  lake::Lake lake = open_lake();
  const lake::VerifyReport report = lake::verify(lake);
  EXPECT_THAT(report.faults, testing::IsEmpty());
  EXPECT_LT(report.checked.size(), kBatches);
}

}  // namespace
}  // namespace logsmelt
