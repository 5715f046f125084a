#include "publish/publisher.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "core/checksum.h"
#include "core/deadline.h"
#include "lake/disk.h"
#include "lake/pending_prune.h"
#include "publish/uploads.h"
#include "publish/vacuum.h"

namespace logsmelt::publish {
namespace {

int64_t published_rows(std::span<const PublishedFile> files) {
  int64_t rows = 0;
  for (const PublishedFile& file : files) rows += file.action.rows();
  return rows;
}

// An unfinished prune has hidden its files, but is not yet in the lake's history of prunes.
lake::Snapshot settled_snapshot(lake::Lake& lake) {
  return lake.snapshot([&] {
    if (!lake::PendingPrune::list(lake.root()).empty()) {
      throw failure("a prune of the lake has not finished").hint("its disk may be full");
    }
  });
}

}  // namespace

void Published::add(const Plan& plan) {
  files_added += plan.missing.size();
  files_removed += plan.removed.size();
  rows -= published_rows(plan.removed);
  for (const lake::DataFile& file : plan.missing) {
    bytes_added += static_cast<uint64_t>(file.bytes);
    rows += file.rows;
  }
}

Publisher::Publisher(lake::Lake& lake, Destination destination, PublishOptions options, RetryPolicy policy)
    : lake_(lake),
      destination_(std::move(destination)),
      options_(std::move(options)),
      policy_(std::move(policy)),
      root_(store::open(destination_.url + "/", destination_.storage, policy_)),
      ids_(lake_ids(lake)) {
  if (!options_.take_over.empty() && !std::ranges::contains(ids_, options_.take_over)) {
    ids_.push_back(options_.take_over);
  }
}

store::StorePath Publisher::folder_of(const std::string& table) const {
  return {.store = root_.store, .key = root_.key + table + "/"};
}

SharedTable& Publisher::table_named(const std::string& name) {
  return tables_.try_emplace(name, lake_, name, folder_of(name)).first->second;
}

// The log is read before the lake, so the snapshot is never older than what the table has.
Publisher::Comparison Publisher::compare(SharedTable& table) {
  const bool takes_over = !options_.take_over.empty() && !taken_over_.contains(table.name());
  Share share = table.refresh(ids_);
  lake::Snapshot snapshot = settled_snapshot(lake_);
  if (!takes_over) table.check_owner(share, snapshot, lake_id());
  const bool is_described = table.metadata_for(snapshot, options_.retention) == table.log().state().metadata;
  if (table.has_other_mask_key(snapshot) && !std::exchange(has_warned_of_key_, true)) {
    policy_.warn(
        "the lake that made the table has another mask key, so a value's token differs between their rows");
  }
  Plan plan = Plan::of(snapshot, table.name(), share, {.prunes = options_.prunes, .takes_over = takes_over});
  const bool needs_commit = !plan.empty() || !is_described || takes_over;
  return {.share = std::move(share),
          .snapshot = std::move(snapshot),
          .plan = std::move(plan),
          .needs_commit = needs_commit};
}

Published Publisher::preview(const std::string& table) {
  const Comparison compared = compare(table_named(table));
  Published published{.rows = published_rows(compared.share.files)};
  published.add(compared.plan);
  return published;
}

std::vector<PublishedFile> Publisher::archived_files(const std::string& table) {
  Comparison compared = compare(table_named(table));
  std::ranges::copy_if(compared.share.files, std::back_inserter(compared.plan.archived),
                       &PublishedFile::is_archived);
  return std::move(compared.plan.archived);
}

bool Publisher::has_published(const std::string& table) {
  return table_named(table).refresh(ids_).version != 0;
}

lake::FolderLock Publisher::lock() {
  const Path folder =
      lake::private_folder(lake_.root()) / "publishing" / fmt::format("{:08x}", checksum(root_.url()));
  lake::disk::make_folder(folder);
  const Deadline quiet(std::chrono::seconds(2));
  for (bool has_said = false;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    if (auto lock = lake::FolderLock::try_exclusive(folder)) return std::move(*lock);
    if (policy_.should_stop()) throw failure("stopped while another process was publishing");
    if (quiet.has_passed() && !std::exchange(has_said, true)) {
      policy_.note("waiting for another process that publishes this lake to " + destination_.url);
    }
  }
}

void Publisher::prepare_to_write() {
  if (is_prepared_) return;
  // Some services accept the condition and ignore it. Two writers would then overwrite each other's commits.
  const std::string key = root_.key + "_logsmelt_write_test";
  constexpr std::string_view kText = "With this file, logsmelt tests that a conditional write can fail.\n";
  const auto is_written = [&] { return root_.store->put_if_absent(key, kText); };
  if (is_written() && is_written()) {  // NOLINT(misc-redundant-expression)
    throw failure(
        fmt::format("cannot publish to {}: the service ignores conditional writes", destination_.url))
        .hint("it must support If-None-Match on PUT. On OSS and COS, the bucket must have versioning off");
  }
  remember(lake_, destination_);
  if (!options_.take_over.empty()) take_over_id(lake_, options_.take_over);
  is_prepared_ = true;
}

Published Publisher::publish(const std::string& table) {
  Published published;
  while (commit_next(table_named(table), published)) {
  }
  taken_over_.insert(table);
  remember(lake_, destination_);  // the lake may have moved
  return published;
}

// Returns whether there is more to do.
bool Publisher::commit_next(SharedTable& table, Published& published) {
  auto [share, snapshot, plan, needs_commit] = compare(table);
  published.rows = published_rows(share.files);
  if (!needs_commit) return false;
  const bool has_more = plan.keep_first_commit();

  Change change{.removed = plan.removed, .archived = plan.archived, .prune_stamp = plan.prune_stamp};
  const Schema& schema = *std::ranges::find(snapshot.schemas, table.name(), &Schema::table);
  Uploads uploads(lake_);
  for (const lake::DataFile& file : plan.missing) {
    change.added.push_back(PublishedFile::of(file, schema, lake_id()));
    uploads.add(snapshot.root / file.relative_path(), file, change.added.back());
  }
  snapshot.reading.reset();
  prepare_to_write();
  const Millis began = now();
  uploads.send(table.log().folder());
  if (now() - began > kUploadGrace / 2) {
    throw failure("the upload took so long that a vacuum may delete its files");
  }
  if (!table.commit({.change = change,
                     .share = share,
                     .snapshot = snapshot,
                     .ids = ids_,
                     .retention = options_.retention})) {
    return true;
  }
  published.add(plan);
  return has_more;
}

void Publisher::replace_archived(const std::string& table, std::vector<PublishedFile> removed,
                                 std::vector<PublishedFile> added) {
  SharedTable& shared = table_named(table);
  Comparison compared = compare(shared);
  compared.snapshot.reading.reset();
  std::ranges::for_each(added, &PublishedFile::archive);
  const auto is_archived = [&](const PublishedFile& file) {
    const auto stored = shared.log().state().files.find(file.action.path);
    return stored != shared.log().state().files.end() && stored->second.tags == file.action.tags;
  };
  const bool is_current = std::ranges::all_of(removed, is_archived);
  const Change change{
      .added = std::move(added), .removed = std::move(removed), .prune_stamp = compared.share.prune_stamp};
  if (!is_current ||
      !shared.commit(
          {.change = change, .share = compared.share, .snapshot = compared.snapshot, .ids = ids_})) {
    throw failure(fmt::format("{} has changed meanwhile", folder_of(table).url()));
  }
}

uint64_t Publisher::vacuum(const std::string& table) {
  return publish::vacuum(table_named(table).log());
}

}  // namespace logsmelt::publish
