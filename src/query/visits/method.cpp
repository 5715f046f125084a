#include "query/visits/method.h"

#include <fmt/format.h>

#include <ranges>

#include "core/text.h"
#include "engine/steps/networks/network.h"
#include "engine/steps/pages/paths.h"
#include "engine/steps/pages/visit_settings.h"
#include "query/classified.h"
#include "query/site/sources.h"
#include "query/views.h"
#include "query/visits/settings.h"
#include "query/visits/signs.h"

namespace logsmelt::query {
namespace {

namespace steps = engine::steps;

// Raise it with any change in this folder that changes a result or a stored file.
constexpr int kVisitsVersion = 2;

std::optional<bool> is_set_to(const lake::Snapshot& snapshot, const char* key, std::string_view value) {
  const std::string setting = setting_of(snapshot, key);
  return setting.empty() ? std::nullopt : std::optional(setting == value);
}

}  // namespace

VisitMethod::VisitMethod(const lake::Snapshot& snapshot)
    : gap(parse_digits(setting_of(snapshot, steps::kVisitGap)).value_or(steps::kDefaultVisitGap)),
      site_has_assets(is_set_to(snapshot, steps::kVisitAssets, "here")),
      is_proxied(is_set_to(snapshot, steps::kVisitAddresses, "proxy")),
      always_pages(setting_of(snapshot, steps::kAlwaysPages)),
      never_pages(setting_of(snapshot, steps::kNeverPages)),
      page_keys(split_list(setting_of(snapshot, steps::kPageKeys))) {
  const auto number = [](std::optional<bool> choice) { return choice ? 1 + int{*choice} : 0; };
  std::string text =
      fmt::format("{} {} {} {} {}\n{}\n{}\n{}\n{}\n{}\n", kVisitsVersion, steps::kNetworksVersion, gap,
                  number(site_has_assets), number(is_proxied), always_pages, never_pages,
                  join(page_keys, ","), steps::call_names(), tagged_query_pattern());
  for (const std::string_view pattern : {steps::kSecretPattern, steps::kConsolePattern, steps::kLoginPattern,
                                         steps::kFormPattern, steps::kBackOfficePattern}) {
    text += pattern;
  }
  for (const Sign& sign : all_signs()) text += fmt::format("{}{}", sign.words, sign.weight);
  fingerprint = fingerprint_of(std::move(text), {});
}

DayFingerprints visit_fingerprints(const lake::Snapshot& snapshot, const lake::FileFilter& days) {
  const std::string method = VisitMethod(snapshot).fingerprint;
  std::map<Day, std::string> names;  // of each day's files
  for (const lake::DataFile& file : files_of(snapshot, lake::kScoredTable)) names[file.day] += file.name;
  const std::vector<lake::DataFile> verdicts = files_of(snapshot, "verdicts");
  DayFingerprints fingerprints;
  for (const Day day : std::views::keys(names)) {
    if (!days.has_day(day)) continue;
    std::string sources = method;
    for (auto other = names.lower_bound(day - 1 - kHistoryDays); other != names.upper_bound(day + 1);
         ++other) {
      sources += other->second;
    }
    const lake::FileFilter verdict_days = days_of_verdicts_on(day - 1, day + 1);
    for (const lake::DataFile& file : verdicts) {
      if (verdict_days.has_day(file.day)) sources += file.name;
    }
    fingerprints[day] = fingerprint_of(std::move(sources), {});
  }
  return fingerprints;
}

}  // namespace logsmelt::query
