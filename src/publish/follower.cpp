#include "publish/follower.h"

#include <algorithm>
#include <ranges>

#include "core/checksum.h"
#include "core/text.h"

namespace logsmelt::publish {
namespace {

// The file is not opened, because closing it would release SQLite's locks.
ino_t inode_of_catalog(const lake::Lake& lake) {
  struct stat status{};
  return stat(lake::catalog_path(lake.root()).c_str(), &status) == 0 ? status.st_ino : 0;
}

}  // namespace

Follower::Follower(lake::Lake& lake, Publisher& publisher, std::vector<std::string> tables,
                   Millis vacuum_interval)
    : lake_(lake),
      catalog_inode_(inode_of_catalog(lake)),
      publisher_(publisher),
      tables_(std::move(tables)),
      vacuum_interval_(vacuum_interval) {}

void Follower::require_same_lake() const {
  if (inode_of_catalog(lake_) == catalog_inode_) return;
  throw failure("the lake has been removed or replaced").hint("start this command again");
}

std::map<std::string, uint32_t> Follower::fingerprints() {
  std::map<std::string, uint32_t> by_table;
  // Until its first commit, a lake may still get other columns and another time zone.
  if (!lake_.catalog().has_commits()) return by_table;
  for (const Schema& schema : lake_.catalog().schemas()) {
    if (!tables_.empty() && !std::ranges::contains(tables_, schema.table)) continue;
    uint32_t sum = checksum(join(schema.names(), ","));
    for (const lake::DataFile& file : lake_.catalog().files({.table = schema.table})) {
      sum = checksum(file.name, sum);
    }
    by_table[schema.table] = sum;
  }
  return by_table;
}

std::map<std::string, Published> Follower::preview() {
  const lake::FolderLock lock = publisher_.lock();
  std::map<std::string, Published> tables;
  for (const std::string& table : std::views::keys(fingerprints())) tables[table] = publisher_.preview(table);
  return tables;
}

void Follower::run_round() {
  const bool vacuums = next_vacuum_.has_passed();
  if (vacuums) next_vacuum_ = Deadline(vacuum_interval_);
  std::optional<Error> first_error;
  for (const auto& [table, fingerprint] : fingerprints()) {
    const auto known = published_.find(table);
    if (!vacuums && known != published_.end() && known->second == fingerprint) continue;
    try {
      const lake::FolderLock lock = publisher_.lock();
      published_.erase(table);
      const Published done = publisher_.publish(table);
      published_[table] = fingerprint;
      Published& total = totals_[table];
      total = {.files_added = total.files_added + done.files_added,
               .files_removed = total.files_removed + done.files_removed,
               .bytes_added = total.bytes_added + done.bytes_added,
               .rows = done.rows};
      if (vacuums) vacuumed_ += publisher_.vacuum(table);
    } catch (const Error& error) {
      if (!first_error) first_error = error;
    }
  }
  if (first_error) throw Error(*first_error);
}

}  // namespace logsmelt::publish
