#include "cli/log_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <ranges>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "sources/file/listing.h"

namespace logsmelt::cli {
namespace {

constexpr size_t kMostListedLogs = 20;

struct KnownLog : NamedLog {
  std::vector<Path> paths{};
};

std::vector<KnownLog> known_logs(const lake::LogRegistry& registry) {
  std::vector<KnownLog> logs;
  std::map<lake::LogId, size_t> indexes;
  for (const lake::StoredLog& log : registry.all_without_tails()) {
    indexes[log.id] = logs.size();
    logs.push_back({{.log = log}, registry.known_paths(log)});
  }
  for (const lake::LogRegistry::Count& count : registry.counts()) {
    const auto index = indexes.find(count.log);
    if (index == indexes.end()) continue;
    logs[index->second].records += static_cast<uint64_t>(count.records);
    logs[index->second].committed_at = count.committed_at;
  }
  return logs;
}

// An id wins over a path, and a path over a file name. A rotated log keeps the name that it was read under,
// so a path can mean both the file that is there now and earlier ones.
std::vector<NamedLog> logs_fitting(std::span<const KnownLog> logs, const std::string& name) {
  const Path path = Path(name).lexically_normal();
  const Path whole = name.empty() ? path : sources::whole_path(name);
  const std::array<std::function<bool(const KnownLog&)>, 3> tests{
      [&](const KnownLog& known) { return std::to_string(known.log.id) == name; },
      [&](const KnownLog& known) {
        return Path(known.log.name).lexically_normal() == path || std::ranges::contains(known.paths, whole);
      },
      [&](const KnownLog& known) { return std::ranges::contains(known.paths, path, &Path::filename); }};
  std::vector<NamedLog> found;
  for (const auto& test : tests) {
    if (found.empty()) std::ranges::copy_if(logs, std::back_inserter(found), test);
  }
  return found;
}

Error unknown_log(std::span<const KnownLog> logs, const std::string& name) {
  std::set<std::string> names;
  for (const KnownLog& known : logs | std::views::reverse) {
    if (names.size() < kMostListedLogs) names.insert(known.log.name);
  }
  const std::string listing = "`logsmelt sql 'SELECT DISTINCT log_id, source FROM ledger'` lists the logs";
  return usage_error(fmt::format("the lake has no log `{}`", name))
      .hint(names.empty()
                ? "it has no logs at all"
                : fmt::format("{}\n{}", suggest(name, std::vector(names.begin(), names.end())), listing));
}

Error ambiguous_log(std::span<const NamedLog> logs, const std::string& name) {
  std::string lines;
  for (const NamedLog& each : logs.last(std::min(logs.size(), kMostListedLogs))) {
    lines += fmt::format("\n{:>16}  {}{}  {} lines, last stored {}", each.log.id, each.log.name,
                         each.log.labels.empty() ? "" : " (" + each.labels() + ")",
                         format_count(each.records), each.committed_at);
  }
  return usage_error(fmt::format("`{}` fits {} stored logs{}:{}", name, format_count(logs.size()),
                                 logs.size() > kMostListedLogs ? ". The latest are" : "", lines))
      .hint("give the id of the one that you mean, or pass --all");
}

}  // namespace

std::string NamedLog::labels() const {
  std::vector<std::string> pairs;
  pairs.reserve(log.labels.size());
  for (const auto& [name, value] : log.labels) pairs.push_back(fmt::format("{}={}", name, value));
  return join(pairs, ", ");
}

std::vector<NamedLog> logs_named(const lake::LogRegistry& logs, std::span<const std::string> names,
                                 bool takes_all) {
  const std::vector<KnownLog> known = known_logs(logs);
  std::vector<NamedLog> named;
  std::set<lake::LogId> taken;
  for (const std::string& name : names) {
    const std::vector<NamedLog> fitting = logs_fitting(known, name);
    if (fitting.empty()) throw unknown_log(known, name);
    // An edited copy that added no line is not worth a question.
    if (!takes_all &&
        std::ranges::count_if(fitting, [](const NamedLog& each) { return each.records > 0; }) > 1) {
      throw ambiguous_log(fitting, name);
    }
    for (const NamedLog& each : fitting) {
      if (each.log.key.starts_with(lake::StoredLog::kStreamPrefix)) {
        throw usage_error(fmt::format("{} is a stream, which needs its position to go on", each.log.name))
            .hint("delete its rows with `logsmelt prune`");
      }
      if (taken.insert(each.log.id).second) named.push_back(each);
    }
  }
  return named;
}

}  // namespace logsmelt::cli
