// The actions of Delta Lake's transaction log, as far as writer version 2 has them. The protocol is at
// https://github.com/delta-io/delta/blob/master/PROTOCOL.md.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/time.h"

namespace logsmelt::delta {

using TextMap = std::map<std::string, std::string>;

struct Protocol {
  int64_t reader = 1;
  int64_t writer = 2;
};

struct Metadata {
  std::string id;
  std::string name{};
  std::string description{};
  std::string schema{};  // JSON
  std::vector<std::string> partition_columns{};
  Millis created = 0;
  TextMap properties{};

  bool operator==(const Metadata&) const = default;
};

struct AddFile {
  std::string path;  // from the table's folder, percent-encoded
  TextMap partition{};
  int64_t size = 0;
  Millis modified = 0;
  bool changes_data = true;
  std::string stats{};  // JSON
  TextMap tags{};

  // From `stats`, or 0.
  [[nodiscard]] int64_t rows() const;
};

struct RemoveFile {
  std::string path;
  Millis time = 0;
  bool changes_data = true;
  std::optional<TextMap> partition{};  // `size` is written only with it
  int64_t size = 0;
};

// A number that a program keeps in the table, under its own name.
struct Transaction {
  std::string app;
  int64_t version = 0;
  std::optional<Millis> updated{};
};

// Only for the table's history.
struct CommitInfo {
  std::string operation;
  TextMap parameters{};
};

using Action = std::variant<Protocol, Metadata, AddFile, RemoveFile, Transaction, CommitInfo>;

// One line of a commit, with its newline.
std::string action_line(const Action& action);
// Leaves out the actions that do not change a table's state. Throws if a line is malformed.
std::vector<Action> parse_actions(std::string_view lines);

// The stats of a file whose `column` holds times in `span`.
std::string file_stats(int64_t rows, const std::string& column, TimeSpan span);

}  // namespace logsmelt::delta
