#include "runtime/config_loader.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "config/file_observer.h"
#include "runtime/cases.h"
#include "runtime/rules/translation.h"

namespace logsmelt::runtime {

ConfigLoader::ConfigLoader(std::function<config::Setting()> read, std::optional<Path> file,
                           Components components, Reporter& reporter)
    : read_(std::move(read)), file_(std::move(file)), components_(components), reporter_(reporter) {
  if (file_) files_[*file_];
}

void ConfigLoader::note_file_stats() {
  for (auto& [path, stat] : files_) stat = io::FileStat::of(path);
}

std::shared_ptr<const Config> ConfigLoader::load(bool tested) {
  const bool is_for_rules = new_rules_ != nullptr;
  RuleWatch::Rules rules = is_for_rules ? std::exchange(new_rules_, nullptr) : rules_;
  note_file_stats();
  config::Setting settings = read_();
  const std::optional<RuleStore> store = RuleStore::of(settings);
  if (store && !has_loaded_) rules = std::make_shared<const StoredRules>(store->fetch());
  // An edit of the file, or SIGHUP, also reloads the rule tables.
  if (store && rule_watch_ && (!is_for_rules || store != store_)) rule_watch_->reload_from(*store);
  store_ = store;
  if (!store) rules = nullptr;
  if (rules) replace_rules(*rules, settings);
  const config::FileObserver observer(
      [&](const Path& path) { files_.try_emplace(path, io::FileStat::of(path)); });
  auto config = std::make_shared<const Config>(Config::compile(std::move(settings), components_));
  if (const CaseResults results = tested ? run_cases(config->settings, config->pipeline) : CaseResults();
      !results.failures.empty()) {
    throw Error(results.failures.front());
  }
  rules_ = std::move(rules);
  has_loaded_ = true;
  return config;
}

bool ConfigLoader::has_file_changed() const {
  return std::ranges::any_of(files_,
                             [](const auto& file) { return io::FileStat::of(file.first) != file.second; });
}

bool ConfigLoader::has_changed() {
  if (!store_) {
    rule_watch_ = nullptr;
    return has_file_changed();
  }
  if (!rule_watch_) rule_watch_ = std::make_unique<RuleWatch>(*store_);
  for (const std::string& warning : rule_watch_->take_warnings()) reporter_.warn(warning);
  if (const RuleWatch::Rules read = rule_watch_->take_rules()) {
    new_rules_ = rules_ && *read == *rules_ ? nullptr : read;
  }
  return new_rules_ || has_file_changed();
}

bool ConfigLoader::wait_until_saved() {
  if (new_rules_ && !has_file_changed()) return true;
  const auto loaded = files_;
  note_file_stats();
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  const bool is_saved = !has_file_changed();
  files_ = loaded;
  return is_saved;
}

}  // namespace logsmelt::runtime
