#include "detect/scoring/allowed_crawler.h"

#include <fmt/format.h>
#include <simdjson.h>

#include "config/pattern.h"
#include "config/section.h"
#include "core/text.h"

namespace logsmelt::detect {
namespace {

// {"prefixes": [{"ipv4Prefix": "192.0.2.0/27"}, {"ipv6Prefix": "2001:db8::/64"}]}
std::vector<AddressRange> read_ranges(const Path& path) {
  const auto invalid = [&](std::string_view why) {
    return usage_error(fmt::format("{} is not a valid list of crawler addresses: {}", path.string(), why))
        .hint(R"(download it again; it should look like {"prefixes": [{"ipv4Prefix": "192.0.2.0/27"}]})");
  };
  simdjson::dom::parser parser;
  simdjson::dom::element document;
  simdjson::dom::array prefixes;
  if (parser.parse(read_text_file(path)).get(document) != simdjson::SUCCESS) throw invalid("it is not JSON");
  // With an empty list, the real crawler would be treated as an impostor.
  if (document["prefixes"].get(prefixes) != simdjson::SUCCESS || prefixes.size() == 0) {
    throw invalid("it has no `prefixes`");
  }
  std::vector<AddressRange> ranges;
  for (const simdjson::dom::element entry : prefixes) {
    const size_t before = ranges.size();
    for (const char* key : {"ipv4Prefix", "ipv6Prefix"}) {
      std::string_view text;
      if (entry[key].get(text) != simdjson::SUCCESS) continue;
      const auto range = AddressRange::parse_cidr(text);
      if (!range) throw invalid(fmt::format("`{:.60}` is not a network", text));
      ranges.push_back(*range);
    }
    if (ranges.size() == before) throw invalid("an entry has neither `ipv4Prefix` nor `ipv6Prefix`");
  }
  return ranges;
}

}  // namespace

std::optional<AllowedCrawler> AllowedCrawler::compile(const config::Setting& table) {
  const config::Section section(&table, {"agent", "ranges", "enabled"});
  if (const config::Setting* enabled = section.find("enabled"); enabled != nullptr && !enabled->boolean()) {
    return std::nullopt;
  }
  AllowedCrawler crawler{.agent = config::compile_pattern(section.require("agent"))};
  std::vector<AddressRange> ranges;
  for (const config::Setting& file : section.list("ranges")) {
    ranges.append_range(file.with_location([&] { return read_ranges(file.path()); }));
  }
  if (!ranges.empty()) crawler.ranges.emplace(std::move(ranges));
  return crawler;
}

std::optional<AllowedCrawler> AllowedCrawler::any_of(std::span<const AllowedCrawler> crawlers) {
  std::vector<std::string> patterns;
  for (const AllowedCrawler& crawler : crawlers) {
    // A quotation that is left open would take in the patterns after it.
    if (patterns.emplace_back(crawler.agent->pattern()).contains("\\Q")) return std::nullopt;
  }
  auto any = std::make_shared<const RE2>(fmt::format("(?:{})", join(patterns, ")|(?:")), RE2::Quiet);
  return any->ok() ? std::optional(AllowedCrawler{.agent = std::move(any)}) : std::nullopt;
}

bool AllowedCrawler::is_named_in(std::string_view user_agent) const {
  return RE2::PartialMatch(user_agent, *agent);
}

}  // namespace logsmelt::detect
