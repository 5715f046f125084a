#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

#include "cli/console.h"
#include "cli/lake_options.h"
#include "cli/pipeline_options.h"
#include "core/percent.h"
#include "core/text.h"
#include "publish/follower.h"
#include "runtime/grace_period.h"

namespace logsmelt::cli {
namespace {

using std::chrono::milliseconds;

constexpr Millis kLongestVacuumInterval = 3'600'000;
// After a signal, one more round runs, for at most this long.
constexpr std::chrono::seconds kLastRoundGrace(10);

std::string destination_url(const Arguments& arguments) {
  std::string url = arguments.find("--to").value_or("");
  if (url.empty()) throw usage_error("--to takes a URL or a folder");
  if (url.starts_with("file:///")) url = percent_decoded(url.substr(7));
  if (!url.contains("://")) {
    const Path folder = real_path(Path(url) / "");
    if (is_within(folder, lake_from(arguments))) {
      throw usage_error("a lake cannot be published into its own folder");
    }
    if (lake::Lake::exists(folder)) {
      throw usage_error(fmt::format("{} is a lake. Publish to another folder", url));
    }
    url = "file://" + folder.string();
  }
  while (url.ends_with('/') && !url.ends_with("://")) url.pop_back();
  return url;
}

publish::PublishOptions publish_options_from(const Arguments& arguments) {
  publish::PublishOptions options{.prunes = arguments.has("--prune"),
                                  .take_over = arguments.find("--take-over").value_or("")};
  if (arguments.has("--vacuum-after")) {
    options.retention = arguments.value("--vacuum-after", "").duration(0, 3650 * kMillisPerDay);
  }
  if (arguments.has("--take-over") && !publish::is_lake_id(options.take_over)) {
    throw usage_error("--take-over takes a lake's ID, which is 12 hexadecimal digits")
        .hint("it is in the names of that lake's published files, and in the table's history");
  }
  return options;
}

void write_published(const std::map<std::string, publish::Published>& tables, const std::string& conclusion,
                     render::ResultFormat format) {
  File out = File::standard_output();
  if (format == render::ResultFormat::table && tables.empty()) {
    out.write("the lake has nothing to publish\n");
    return;
  }
  const auto writer = render::make_result_writer(format, out);
  writer->begin({"table", "files_added", "files_removed", "bytes_added", "rows"});
  for (const auto& [table, done] : tables) {
    writer->row(std::array{render::Cell::of(table), render::Cell::of(done.files_added),
                           render::Cell::of(done.files_removed), render::Cell::of(done.bytes_added),
                           render::Cell::of(static_cast<uint64_t>(done.rows))});
  }
  writer->end();
  if (format == render::ResultFormat::table) out.write("\n" + conclusion + "\n");
}

// Returns whether the last round succeeded.
bool follow_lake(publish::Follower& follower, const runtime::Signals& signals, milliseconds interval) {
  std::string last_error;
  for (milliseconds pause = interval;; signals.sleep_until(std::chrono::steady_clock::now() + pause)) {
    const bool is_last = signals.should_stop();
    follower.require_same_lake();
    try {
      follower.run_round();
      if (!std::exchange(last_error, "").empty()) print_note("publishing has resumed");
      pause = interval;
    } catch (const Error& error) {
      if (std::exchange(last_error, error.what()) != error.what()) print_error(error);
      pause = std::min(2 * pause, std::max(interval, milliseconds(60'000)));
    }
    if (is_last) return last_error.empty();
  }
}

// On a new host, the ingest may start later than this command. Until a lake's first commit, an ingest may
// still reset its catalog. Returns false if a signal came first.
bool wait_for_lake(const Path& root, const runtime::Signals& signals) {
  const auto is_awaited = [&] {
    return lake::Lake::exists(root) ? !lake::Lake::open(root).catalog().has_commits()
                                    : lake::tables_on_disk(root).empty();
  };
  if (is_awaited()) print_note(fmt::format("the lake `{}` has no rows yet; waiting for it", root.string()));
  while (is_awaited()) {
    if (signals.should_stop()) return false;
    signals.sleep_until(std::chrono::steady_clock::now() + milliseconds(200));
  }
  return true;
}

int forget_destination(lake::Lake& lake, const std::string& url) {
  if (!publish::forget(lake, url)) {
    const std::vector<std::string> known = publish::destination_urls(lake);
    throw usage_error("the lake has not been published there").hint(known.empty() ? "" : suggest(url, known));
  }
  File::standard_output().write(
      fmt::format("`erase` no longer reaches {}. Its tables are as they were\n", url));
  return 0;
}

int run_publish(const Arguments& arguments) {
  const bool follows = arguments.has("--follow");
  for (const char* flag : {"--dry-run", "--forget"}) {
    if (follows && arguments.has(flag)) throw usage_error(fmt::format("{} cannot go with --follow", flag));
  }
  const render::ResultFormat format = format_from(arguments);
  const milliseconds interval(arguments.value("--interval", "10s").duration(10, kMillisPerDay));
  const publish::PublishOptions options = publish_options_from(arguments);
  const publish::Destination destination{
      .url = destination_url(arguments),
      .storage = store::StorageSettings::compile(settings_from(arguments).find("storage")),
      .lake = real_path(lake_from(arguments))};
  RetryPolicy policy = printed_retries(destination.storage.retry_timeout);
  if (follows) {
    policy.longest.reset();
    policy.should_stop = [grace = std::make_shared<runtime::GracePeriod>(
                              &runtime::Signals::of_process(), kLastRoundGrace)] { return grace->is_over(); };
    if (!wait_for_lake(lake_from(arguments), runtime::Signals::of_process())) return 0;
  }
  lake::Lake lake = lake::Lake::open(lake_from(arguments));
  if (arguments.has("--forget")) return forget_destination(lake, destination.url);
  const std::vector<std::string> tables = arguments.list("--table");
  for (const std::string& table : tables) std::ignore = lake.catalog().schema(table);

  publish::Publisher publisher(lake, destination, options, policy);
  publish::Follower follower(
      lake, publisher, tables,
      std::min(options.retention.value_or(kLongestVacuumInterval), kLongestVacuumInterval));
  const auto planned = follower.preview();
  if (arguments.has("--dry-run")) {
    write_published(planned, "This would be published. This is a dry run.", format);
    return 0;
  }
  bool is_done = true;
  if (follows) {
    print_note(fmt::format("publishing {} to {}", lake.root().string(), destination.url));
    is_done = follow_lake(follower, runtime::Signals::of_process(), interval);
  } else {
    follower.run_round();
  }
  if (follower.vacuumed() > 0) {
    print_note(fmt::format("vacuumed {} old files", format_count(follower.vacuumed())));
  }
  if (is_done) {
    write_published(follower.totals(), fmt::format("Published to {}.", arguments.find("--to").value_or("")),
                    format);
  }
  return is_done ? 0 : 1;
}

}  // namespace

Command publish_command() {
  return {
      .name = "publish",
      .summary =
          "Keep the lake's tables as Delta Lake tables in a bucket, HDFS or a folder. Hosts can share them",
      .examples =
          "logsmelt publish --to s3://company-lake/web\n"
          "logsmelt publish --to s3://lake/web --endpoint https://oss-cn-hangzhou.aliyuncs.com --follow\n"
          "logsmelt publish --to webhdfs://namenode:9870/warehouse/web --table hits",
      .options = with_storage_options(
          {{.name = "--to",
            .value = "URL",
            .help = "s3://, webhdfs://, file:// or a folder. Each table goes to URL/TABLE",
            .count = Option::Count::required},
           {.name = "--table", .value = "NAME", .help = "Only this table. Repeatable. Default: all"},
           {.name = "--follow", .value = "", .help = "Keep publishing changes, until Ctrl-C or SIGTERM"},
           {.name = "--interval",
            .value = "TIME",
            .help = "The pause between rounds, with --follow. Default: 10s"},
           {.name = "--prune", .value = "", .help = "Also remove the days that the lake has pruned"},
           {.name = "--vacuum-after",
            .value = "TIME",
            .help = "How long replaced files stay for readers. The tables remember it. At first: 1d"},
           {.name = "--take-over",
            .value = "ID",
            .help = "Replace the files of the lake with this ID, as after a restore"},
           {.name = "--forget", .value = "", .help = "Publish nothing, and stop `erase` from using this URL"},
           {.name = "--dry-run", .value = "", .help = "Show what would change, and change nothing there"},
           {.name = "--config", .value = "FILE", .help = "A pipeline file, for its [storage] section"},
           lake_option(),
           format_option()}),
      .run = run_publish};
}

}  // namespace logsmelt::cli
