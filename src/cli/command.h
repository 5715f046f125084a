#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/setting.h"

namespace logsmelt::cli {

struct Option {
  enum class Count : uint8_t { optional, required, any, at_least_one };

  std::string name;   // "--lake", "-o,--output", or a bare word for a positional argument
  std::string value;  // the value's name in --help; empty for a flag
  std::string help;
  Count count = Count::optional;
  std::string group = "Options";

  [[nodiscard]] bool is_positional() const { return !name.starts_with('-'); }
  [[nodiscard]] bool is_repeatable() const { return count == Count::any || count == Count::at_least_one; }
  [[nodiscard]] bool is_required() const { return count == Count::required || count == Count::at_least_one; }
};

// The parsed arguments, keyed by each option's last name, such as "--output" for "-o,--output".
class Arguments {
 public:
  void set(const std::string& name, std::vector<std::string> values) { values_[name] = std::move(values); }
  void unset(const std::string& name) { values_.erase(name); }

  [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
  // Like all(), but also splits each value at commas.
  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> find(std::string_view name) const;
  // Returns the value as a Setting, which can parse it as a number or a duration.
  [[nodiscard]] config::Setting value(const std::string& name, const std::string& otherwise) const;
  // Returns the index of the value in `choices`. The first choice is the default.
  [[nodiscard]] size_t choice(std::string_view name, const std::vector<std::string>& choices) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

// Commands are declared as data, so that only one file has to include the argument parser.
struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Option> options{};
  int (*run)(const Arguments& arguments) = nullptr;  // returns the exit code
  std::vector<Command> subcommands{};

  // For the path "logsmelt ingest", returns "logsmelt ingest [OPTIONS] INPUT...".
  [[nodiscard]] std::string usage(const std::string& path) const;
};

Command ingest_command();
Command pipe_command();
Command stats_command();
Command report_command();
Command sql_command();
Command serve_command();
Command explain_command();
Command formats_command();
Command check_command();
Command preset_command();
Command geo_command();
Command detect_command();
Command blocklist_command();
Command replay_command();
Command remove_command();
Command relocate_command();
Command erase_command();
Command compact_command();
Command prune_command();
Command verify_command();
Command repair_command();
Command backup_command();
Command publish_command();
Command ddl_command();
Command simulate_command();

// Parses the arguments and runs the command that they name.
int dispatch(const Command& program, int argc, char** argv);

}  // namespace logsmelt::cli
