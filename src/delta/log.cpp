#include "delta/log.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <simdjson.h>

#include <algorithm>
#include <ranges>

#include "core/error.h"
#include "core/json.h"
#include "delta/checkpoint.h"
#include "delta/metadata.h"

namespace logsmelt::delta {
namespace {

constexpr Millis kHour = 3'600'000;

// The files of one version.
struct VersionFiles {
  std::vector<std::string> all;
  std::map<size_t, std::vector<std::string>> checkpoint_parts;  // by how many parts there should be
  Millis modified = 0;

  [[nodiscard]] std::span<const std::string> checkpoint() const {
    for (const auto& [count, parts] : checkpoint_parts) {
      if (parts.size() == count) return parts;
    }
    return {};
  }
};

std::map<int64_t, VersionFiles> list_versions(store::ObjectStore& store, const std::string& folder,
                                              int64_t first) {
  static const RE2 kName(R"((\d{20})\.(?:json|crc|(checkpoint)(?:\.\d{10}\.(\d{10}))?\.parquet))");
  std::map<int64_t, VersionFiles> versions;
  store.list(folder, fmt::format("{}{:020}", folder, first), [&](const store::Object& object) {
    int64_t version = 0;
    std::string checkpoint;
    std::string parts;
    if (!RE2::FullMatch(object.key.substr(folder.size()), kName, &version, &checkpoint, &parts)) return;
    VersionFiles& files = versions[version];
    files.all.push_back(object.key);
    files.modified = std::max(files.modified, object.modified);
    if (!checkpoint.empty()) {
      files.checkpoint_parts[parts.empty() ? 1 : std::stoul(parts)].push_back(object.key);
    }
  });
  return versions;
}

// The pointer only saves listing, so a broken one does no harm.
int64_t pointed_version(const std::optional<std::string>& pointer) {
  simdjson::dom::parser parser;
  int64_t version = 0;
  return pointer && parser.parse(*pointer)["version"].get(version) == simdjson::SUCCESS ? version : 0;
}

}  // namespace

std::string Log::key_of(std::string_view name) const {
  return fmt::format("{}_delta_log/{}", folder_.key, name);
}

std::string Log::key_of(int64_t version, std::string_view ending) const {
  return key_of(fmt::format("{:020}.{}", version, ending));
}

// Versions are deleted oldest first. So while the known one is there, a missing next one was never written.
void Log::refresh() {
  if (!newest_commit_ || folder_.store->get(key_of(state_.version, "json")) != newest_commit_) {
    load();
  } else {
    apply_newer();
  }
}

void Log::load() {
  store::ObjectStore& store = *folder_.store;
  state_ = {};
  newest_commit_.reset();
  const auto has_checkpoint = [](const auto& version) { return !version.second.checkpoint().empty(); };
  const int64_t pointed = pointed_version(store.get(key_of("_last_checkpoint")));
  auto versions = list_versions(store, key_of(""), pointed);
  if (pointed != 0 && std::ranges::none_of(versions, has_checkpoint)) {
    versions = list_versions(store, key_of(""), 0);
  }
  if (const auto newest = std::ranges::find_last_if(versions, has_checkpoint); !newest.empty()) {
    for (const std::string& part : newest.front().second.checkpoint()) {
      std::string bytes = store.get(part).value_or("");
      try {
        read_checkpoint(std::move(bytes), state_);
      } catch (const Error& error) {
        throw failure(fmt::format("cannot read {}: {}", store.url(part), error.what()));
      }
    }
    state_.version = newest.front().first;
    newest_commit_ = store.get(key_of(state_.version, "json"));
  }
  apply_newer();
  if (versions.empty() || state_.version >= versions.rbegin()->first) return;
  newest_commit_.reset();
  throw failure(
      fmt::format("the table's log has a gap: {} is missing", store.url(key_of(state_.version + 1, "json"))))
      .hint("restore that file, or publish to a new place. No lifecycle rule may delete a table's files");
}

void Log::apply_newer() {
  while (true) {
    const std::string key = key_of(state_.version + 1, "json");
    std::optional<std::string> commit = folder_.store->get(key);
    if (!commit) return;
    try {
      apply(std::move(*commit));
    } catch (const Error& error) {
      throw failure(fmt::format("cannot read {}: {}", folder_.store->url(key), error.what()));
    }
  }
}

void Log::apply(std::string commit) {
  for (Action& action : parse_actions(commit)) state_.apply(std::move(action));
  ++state_.version;
  newest_commit_ = std::move(commit);
}

bool Log::commit(std::span<const Action> actions) {
  std::string text;
  for (const Action& action : actions) text += action_line(action);
  const std::string key = key_of(state_.version + 1, "json");
  if (!folder_.store->put_if_absent(key, text) && folder_.store->get(key) != text) return false;
  apply(std::move(text));
  // A checkpoint costs as much as the table has files.
  const int64_t interval = state_.files.size() + state_.removed.size() < 10'000 ? 10 : 100;
  if (state_.version > 0 && state_.version % interval == 0) save_checkpoint();
  return true;
}

void Log::save_checkpoint() {
  // The margin lets the next vacuum see them.
  const Millis expired = now() - file_retention(state_.metadata) - (2 * kHour);
  std::erase_if(state_.removed, [&](const auto& entry) { return entry.second.time < expired; });
  const Checkpoint checkpoint = write_checkpoint(state_);
  folder_.store->put(key_of(state_.version, "checkpoint.parquet"), checkpoint.bytes);
  folder_.store->put(key_of("_last_checkpoint"),
                     Json::object({{"version", state_.version}, {"size", checkpoint.actions}}).line());
}

void Log::clean() {
  // A writer that has just read the log must not find a deleted version free to take.
  const Millis expired = now() - std::max(log_retention(state_.metadata), kHour);
  const auto versions = list_versions(*folder_.store, key_of(""), 0);
  auto first_kept = versions.begin();
  for (auto each = versions.begin(); each != versions.end() && each->second.modified < expired; ++each) {
    if (!each->second.checkpoint().empty()) first_kept = each;
  }
  for (const VersionFiles& files : std::ranges::subrange(versions.begin(), first_kept) | std::views::values) {
    for (const std::string& key : files.all) folder_.store->remove(key);
  }
}

}  // namespace logsmelt::delta
