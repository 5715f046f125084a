#include "publish/shared_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <thread>

#include "core/environment.h"
#include "core/error.h"
#include "delta/metadata.h"

namespace logsmelt::publish {
namespace {

constexpr const char* kZoneProperty = "logsmelt.timeZone";
constexpr const char* kKeyProperty = "logsmelt.maskKeyFingerprint";

std::string value_or_empty(const auto& map, std::string_view key) {
  const auto found = map.find(std::string(key));
  return found == map.end() ? "" : found->second;
}

int64_t count_live(std::span<const PublishedFile> files) {
  return std::ranges::count(files, false, &PublishedFile::is_archived);
}

std::string take_over_hint(const std::string& id) {
  return fmt::format(
      "if this lake replaces that one, as after a restore or a repair, add --take-over {}; --dry-run shows "
      "what that "
      "removes. Otherwise give each host a new lake",
      id);
}

}  // namespace

Error SharedTable::refusal(std::string_view why) const {
  return failure(fmt::format("cannot publish to {}: {}", log_.folder().url(), why));
}

Share SharedTable::refresh(std::span<const std::string> ids) {
  log_.refresh();
  if (const std::string why = delta::unsupported_feature(log_.state()); !why.empty()) throw refusal(why);
  return Share::of(log_.state(), ids);
}

void SharedTable::check_owner(const Share& share, const lake::Snapshot& snapshot, const std::string& id) {
  for (const lake::DataFile& file : snapshot.files) {
    if (const auto other = share.foreign.find(file.name); other != share.foreign.end()) {
      throw refusal("another lake has published this lake's files").hint(take_over_hint(other->second));
    }
  }
  if (!Versions::load(lake_, log_.state().metadata.id).knows(share.version)) {
    throw refusal("another copy of this lake has published since").hint(take_over_hint(id));
  }
  if (count_live(share.files) < share.live_files) {
    throw refusal("another program, such as OPTIMIZE or DELETE, has removed files that this lake still has")
        .hint(fmt::format(
            "undo that with RESTORE. --take-over {} adds the files again, and so doubles any rows "
            "that the program has copied",
            id));
  }
}

delta::Metadata SharedTable::metadata_for(const lake::Snapshot& snapshot,
                                          std::optional<Millis> retention) const {
  const std::vector<std::string> partitions{"ym", "day"};
  delta::Metadata metadata =
      log_.state().exists() ? log_.state().metadata : delta::new_metadata(name_, partitions);
  if (metadata.partition_columns != partitions) throw refusal("it is not partitioned by ym and day");
  const std::string zone = value_or_empty(snapshot.settings, lake::kZoneSetting);
  if (const std::string& shared = metadata.properties.try_emplace(kZoneProperty, zone).first->second;
      shared != zone) {
    throw refusal(fmt::format("its days are in {}, and the lake's in {}", shared, zone))
        .hint("lakes that share a table must be made with the same --tz");
  }
  if (const std::string key = value_or_empty(snapshot.settings, lake::kKeySetting); !key.empty()) {
    metadata.properties.try_emplace(kKeyProperty, key);
  }
  std::vector<Field> fields = std::ranges::find(snapshot.schemas, name_, &Schema::table)->fields;
  for (const std::string& column : partitions) fields.push_back({.name = column});
  try {
    delta::add_columns(metadata, fields);
  } catch (const Error& error) {
    throw refusal(error.what()).hint(error.hint());
  }
  if (retention) delta::set_file_retention(metadata, *retention);
  return metadata;
}

bool SharedTable::has_other_mask_key(const lake::Snapshot& snapshot) const {
  const std::string own = value_or_empty(snapshot.settings, lake::kKeySetting);
  const std::string shared = value_or_empty(log_.state().metadata.properties, kKeyProperty);
  return !own.empty() && !shared.empty() && own != shared;
}

// A commit of a killed run may still arrive. So a version stays reserved until the table has moved on.
int64_t SharedTable::reserve_version(const std::string& table_id, int64_t current) {
  Versions versions = Versions::load(lake_, table_id);
  if (versions.seen != current || versions.next <= current) {
    versions = {.seen = current, .next = std::max(now(), current + 1)};
    versions.save(lake_, table_id);
  }
  return versions.next;
}

std::vector<delta::Action> SharedTable::actions_of(const Draft& draft) {
  const Change& change = draft.change;
  std::vector<delta::Action> actions{
      delta::CommitInfo{.operation = change.archived.empty() ? "PUBLISH" : "ARCHIVE",
                        .parameters = {{"lake", draft.ids.front()}, {"host", machine_name()}}}};
  const delta::Metadata metadata = metadata_for(draft.snapshot, draft.retention);
  if (!log_.state().exists()) actions.emplace_back(delta::Protocol());
  if (metadata != log_.state().metadata) actions.emplace_back(metadata);

  const Share after{.version = reserve_version(metadata.id, draft.share.version),
                    .prune_stamp = change.prune_stamp,
                    .live_files = count_live(draft.share.files) + count_live(change.added) -
                                  count_live(change.removed) - count_live(change.archived)};
  actions.append_range(after.transactions(draft.ids));
  for (const PublishedFile& file : change.removed) actions.emplace_back(file.removal());
  for (const PublishedFile& file : change.added) actions.emplace_back(file.action);
  for (PublishedFile file : change.archived) {
    file.archive();
    actions.emplace_back(std::move(file.action));
  }
  return actions;
}

bool SharedTable::commit(const Draft& draft) {
  const std::string table_id = log_.state().metadata.id;
  std::random_device random;
  for (unsigned longest_pause = 8;; longest_pause = std::min(2 * longest_pause, 1000U)) {
    const Share share = refresh(draft.ids);
    if (share.version != draft.share.version || share.files.size() != draft.share.files.size() ||
        (!table_id.empty() && log_.state().metadata.id != table_id)) {
      return false;
    }
    if (log_.commit(actions_of(draft))) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % longest_pause));
  }
}

}  // namespace logsmelt::publish
