#include "erase/traces.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "alerts/state/store.h"
#include "lake/disk.h"
#include "query/derived_files.h"
#include "query/views.h"

namespace logsmelt::erase {
namespace {

// The listed rules may name the person, as a deny list does. They are only shown, and never applied.
lake::LakeSettings rules_without(const Mentions& person, const lake::LakeSettings& settings) {
  lake::LakeSettings changed;
  for (const auto& [key, value] : settings) {
    if (!key.starts_with(lake::kRulesSetting)) continue;
    std::string rules = value;
    while (const auto place = person.find(rules)) {
      rules.replace(place->begin, place->end - place->begin, "***");
    }
    if (rules != value) changed[key] = std::move(rules);
  }
  return changed;
}

// A commit deletes the summaries of the days that it changes. Those of nearby days were computed from these
// days too, and this lists the ones that the commit makes stale.
std::vector<Path> dependent_summaries(lake::Lake& lake, const lake::RowSelection& selection) {
  const auto fingerprints = [](const lake::Snapshot& snapshot) {
    return query::visit_fingerprints(snapshot, {});
  };
  lake::Snapshot snapshot = lake.snapshot();
  const query::DayFingerprints before = fingerprints(snapshot);
  for (lake::DataFile& file : snapshot.files) {
    if (selection.contains(file.name)) file.name += " changed";
  }
  std::vector<Path> summaries;
  for (const auto& [day, fingerprint] : fingerprints(snapshot)) {
    if (fingerprint == before.at(day)) continue;
    summaries.append_range(lake::disk::list(query::derived_folder(lake.root(), day)));
  }
  // A history depends on its own day alone.
  std::erase_if(summaries,
                [](const Path& file) { return file.filename().string().starts_with(query::kHistoryFile); });
  return summaries;
}

std::vector<Path> statuses_with(const Mentions& person, const Path& root) {
  std::vector<Path> files = lake::disk::list(lake::private_folder(root) / "streams");
  std::erase_if(files,
                [&](const Path& file) { return !path_exists(file) || !person.find(read_text_file(file)); });
  return files;
}

bool is_in_catalog(const Mentions& person, lake::Catalog& catalog) {
  std::set<std::string> texts{std::from_range, catalog.settings() | std::views::values};
  const lake::LogRegistry logs = catalog.logs();
  for (const lake::LogRegistry::Count& count : logs.counts()) texts.insert({count.source, count.cause});
  for (const lake::Labels& labels : logs.label_sets()) texts.insert_range(labels | std::views::values);
  // A name such as 1.2.3.4.log counts too.
  return std::ranges::any_of(texts, [&](const std::string& text) {
    return person.find(text) || person.find(Path(text).stem().string());
  });
}

}  // namespace

void erase_everywhere(lake::Lake& lake, const Found& found, lake::WriterLimits limits) {
  const lake::LakeSettings rules = rules_without(found.person, lake.catalog().settings());
  if (!found.selection.empty() || !rules.empty()) {
    const std::vector<Path> summaries = dependent_summaries(lake, found.selection);
    lake::erase(lake, found.selection, rules, limits);
    for (const Path& summary : summaries) lake::disk::remove(summary);
  }
  // The rest runs even if nothing was found, so that a second run completes one that was killed.
  for (const Path& status : statuses_with(found.person, lake.root())) {
    const bool is_stopped = flock(File(status, O_RDONLY).descriptor(), LOCK_SH | LOCK_NB) == 0;
    if (is_stopped) lake::disk::remove(status);
  }
  alerts::StateStore::erase(lake.root(), [&](std::string_view text) {
    return found.person.find(text).transform(
        [](Mentions::Place place) { return std::pair(place.begin, place.end - place.begin); });
  });
  // Deleted settings stay in the free space of the file until it is rewritten.
  lake::Sqlite(lake::catalog_path(lake.root()), false).execute("VACUUM");
}

std::vector<std::string> remaining_traces(lake::Lake& lake, const Mentions& person) {
  std::vector<std::string> traces;
  if (is_in_catalog(person, lake.catalog())) {
    traces.emplace_back("the catalog has the value in a log's name, a label or a setting, which it needs");
  }
  for (const Path& status : statuses_with(person, lake.root())) {
    traces.push_back(
        fmt::format("a running stream has the value in {}; stop it, and erase again", status.string()));
  }
  if (const Path folder = lake.root() / "_lost+found"; !lake::disk::list(folder).empty()) {
    traces.push_back(fmt::format("the files in {} were not searched; delete them", folder.string()));
  }
  if (const Path spool = (lake.root() / "").parent_path().string() + ".spool"; path_exists(spool)) {
    traces.push_back(fmt::format("the spool {} was not searched; erase again when its uploads are stored",
                                 spool.string()));
  }
  return traces;
}

}  // namespace logsmelt::erase
