#pragma once

#include <functional>
#include <map>
#include <memory>

#include "io/file_stat.h"
#include "runtime/config.h"
#include "runtime/report.h"
#include "runtime/rules/watch.h"

namespace logsmelt::runtime {

// Compiles a config, and notices when a file or a rule table that went into it changes.
class ConfigLoader {
 public:
  // `read` gives the current settings, and `file` is the pipeline file that it reads, if any. The reporter is
  // warned when a server that holds rules goes down.
  ConfigLoader(std::function<config::Setting()> read, std::optional<Path> file, Components components,
               Reporter& reporter);

  // Throws if the pipeline does not compile or, when `tested`, if one of its [[test]] cases fails. Only the
  // first call waits for the rule tables.
  std::shared_ptr<const Config> load(bool tested);
  // Whether anything changed since the last load(), even a failed one. The first call starts watching the
  // rule tables.
  [[nodiscard]] bool has_changed();
  // Waits briefly, and returns false if a file is still being written. This matters because a partly written
  // pipeline file may be valid.
  bool wait_until_saved();
  [[nodiscard]] const std::optional<Path>& file() const { return file_; }

 private:
  void note_file_stats();
  [[nodiscard]] bool has_file_changed() const;

  std::function<config::Setting()> read_;
  std::optional<Path> file_;
  Components components_;
  Reporter& reporter_;
  std::map<Path, std::optional<io::FileStat>> files_;
  bool has_loaded_ = false;
  std::optional<RuleStore> store_;
  RuleWatch::Rules rules_;      // the active rules
  RuleWatch::Rules new_rules_;  // changed rules that have not been tried yet
  std::unique_ptr<RuleWatch> rule_watch_;
};

}  // namespace logsmelt::runtime
