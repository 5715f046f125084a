#include "sources/file/group_loop.h"

#include <algorithm>

namespace logsmelt::sources {
namespace {

// A few commits cost little, and each file is then read once and reported at once.
constexpr size_t kMostUngrouped = 20;

// Returns the names of the files whose group was not committed. They have not been reported.
std::set<std::string> store_in_groups(std::span<const ListedInput> inputs, const FolderFilter& filter,
                                      const InputHandlers& handlers, Ingester& ingester) {
  std::vector<runtime::InputReport> waiting;
  std::set<std::string> dropped;
  const auto pass_on = [&] {
    dropped.merge(ingester.take_dropped());
    for (runtime::InputReport& report : std::exchange(waiting, {})) {
      if (!dropped.contains(report.name)) handlers.finished(std::move(report));
    }
  };
  InputHandlers holding = handlers;
  holding.finished = [&](runtime::InputReport report) {
    waiting.push_back(std::move(report));
    if (!ingester.has_group()) pass_on();
  };
  try {
    read_each(inputs, filter, holding);
    ingester.finish();
  } catch (const Error&) {
    ingester.drop_group();
    pass_on();
    throw;
  }
  pass_on();
  return dropped;
}

}  // namespace

void store_each(std::span<const ListedInput> inputs, const FolderFilter& filter,
                const InputHandlers& handlers, Ingester& ingester) {
  if (inputs.size() <= kMostUngrouped) {
    read_each(inputs, filter, handlers);
  } else {
    ingester.group_files(true);
    const std::set<std::string> dropped = store_in_groups(inputs, filter, handlers, ingester);
    ingester.group_files(false);
    std::vector<ListedInput> again;
    std::ranges::copy_if(inputs, std::back_inserter(again),
                         [&](const ListedInput& input) { return dropped.contains(input.path); });
    InputHandlers without_progress = handlers;
    without_progress.progress = {};
    read_each(again, filter, without_progress);
  }
  ingester.finish();
}

}  // namespace logsmelt::sources
