#pragma once

#include <set>

#include "publish/plan.h"
#include "publish/shared_table.h"

namespace logsmelt::publish {

struct PublishOptions {
  std::optional<Millis> retention{};  // of removed files. If not set, the table's own stays
  bool prunes = false;                // days that the lake has pruned leave the table too
  std::string take_over{};            // the ID of a lake that this one replaces
};

// What has changed in one table.
struct Published {
  uint64_t files_added = 0;
  uint64_t files_removed = 0;
  uint64_t bytes_added = 0;
  int64_t rows = 0;  // that the lake's share has afterwards

  void add(const Plan& plan);
};

// Keeps a lake's tables as Delta tables in one place. Each commit makes the lake's share of a table match one
// snapshot of the lake. Nothing is queued, so after a kill the next run only compares the two again.
class Publisher {
 public:
  Publisher(lake::Lake& lake, Destination destination, PublishOptions options, RetryPolicy policy);

  // What publish() would do. It throws if publish() would refuse.
  Published preview(const std::string& table);
  // The files of the days that the lake has pruned.
  std::vector<PublishedFile> archived_files(const std::string& table);
  [[nodiscard]] bool has_published(const std::string& table);
  [[nodiscard]] store::StorePath folder_of(const std::string& table) const;
  [[nodiscard]] const std::string& lake_id() const { return ids_.front(); }

  // One process at a time publishes a lake to a place. The functions below need this lock.
  lake::FolderLock lock();
  Published publish(const std::string& table);
  // Replaces archived files by others, which are uploaded.
  void replace_archived(const std::string& table, std::vector<PublishedFile> removed,
                        std::vector<PublishedFile> added);
  // Returns the number of files that it has deleted.
  uint64_t vacuum(const std::string& table);

 private:
  struct Comparison {
    Share share;
    lake::Snapshot snapshot;
    Plan plan;
    bool needs_commit = false;  // also for an empty plan
  };

  SharedTable& table_named(const std::string& name);
  Comparison compare(SharedTable& table);
  void prepare_to_write();
  bool commit_next(SharedTable& table, Published& published);

  lake::Lake& lake_;
  Destination destination_;
  PublishOptions options_;
  RetryPolicy policy_;
  store::StorePath root_;  // its key is empty or ends in a slash
  std::vector<std::string> ids_;
  std::map<std::string, SharedTable> tables_;
  std::set<std::string> taken_over_;  // tables
  bool is_prepared_ = false;
  bool has_warned_of_key_ = false;
};

}  // namespace logsmelt::publish
