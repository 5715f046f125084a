#include "query/reports/report.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "core/unicode.h"
#include "query/embedded.h"
#include "query/sql_text.h"

namespace logsmelt::query {
namespace {

// Splits the text into its first word, without a colon, and the rest.
std::pair<std::string, std::string> split_first_word(std::string_view text) {
  const std::string_view word = text.substr(0, text.find_first_of(": "));
  return {std::string(word), std::string(trim(without_prefix(text.substr(word.size()), ":")))};
}

// Returns false if the line is no directive, but a comment such as "@author Li".
bool apply_directive(std::string_view line, Report& report) {
  const auto [directive, rest] = split_first_word(line);
  if (directive == "@reads") {
    const auto [table, filled_by] = split_first_word(rest);
    if (table.empty()) throw usage_error("@reads needs a table").hint("write -- @reads hits");
    const std::vector<std::string_view> names = split(table, '.');
    report.reads.push_back({.name = std::string(names[0]),
                            .filled_by = filled_by.empty() ? "logsmelt ingest LOGS" : filled_by,
                            .column = std::string(names.size() > 1 ? names[1] : "")});
  } else if (directive == "@classified") {
    report.is_classified = true;
    report.summaries = split_list(rest);
  } else if (directive == "@visits") {
    report.judges_visits = true;
  } else if (directive == "@users") {
    report.counts_users = true;
    report.parameters.push_back(
        Parameter::parse("users device|login = device: Which id tells an app's users apart"));
  } else if (directive == "@uses") {
    report.uses = split_list(rest);
  } else if (directive == "@optional") {
    report.optional.push_back(split_first_word(rest));
  } else if (directive == "@empty") {
    report.why_empty += (report.why_empty.empty() ? "" : " ") + rest;
  } else if (directive == "@note") {
    report.note = rest;
  } else if (directive == "@keys") {
    report.keys = split_list(rest);
  } else if (directive == "@by") {
    report.default_by = split_list(rest);
  } else if (directive == "@periods") {
    report.parameters.push_back(
        {.name = "period",
         .kind = rest,
         .default_value = rest.substr(0, rest.find('|')),
         .help = "One row per day, week or month. Some reports also accept all, for a single period"});
    report.parameters.push_back({.name = "week-start",
                                 .kind = "monday|tuesday|wednesday|thursday|friday|saturday|sunday",
                                 .default_value = "monday",
                                 .help = "The first day of the week"});
  } else if (directive == "@parameter") {
    report.parameters.push_back(Parameter::parse(rest));
  } else if (directive == "@ranked") {
    report.ranked = true;
  } else {
    return false;
  }
  return true;
}

// The table that follows the first FROM or JOIN which names one.
std::optional<std::string> first_table_in(std::string_view sql, std::span<const Schema> tables) {
  static const RE2 reference(R"re((?i)\b(?:from|join)\s+"?(\w+))re");
  for (std::string name; RE2::FindAndConsume(&sql, reference, &name);) {
    if (std::ranges::contains(tables, lower_case(name), &Schema::table)) return lower_case(name);
  }
  return std::nullopt;
}

}  // namespace

Report Report::parse(std::string_view name, std::string_view text) {
  Report report{.name = std::string(name)};
  while (trim(text).starts_with("--")) {
    const size_t start = text.find("--") + 2;
    const size_t end = std::min(text.find('\n', start), text.size());
    const std::string_view line = trim(text.substr(start, end - start));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (!line.starts_with('@') || !apply_directive(line, report)) {
      report.definition.append(report.definition.empty() ? "" : "\n").append(line);
    }
  }
  if (report.reads.empty()) report.reads.push_back({.name = "hits", .filled_by = "logsmelt ingest LOGS"});
  report.body = text;
  return report;
}

Report Report::from_file(const Path& path, std::span<const Schema> tables) {
  const std::string text = read_sql_file(path);
  Report report = parse(path.filename().string(), text);
  if (trim(report.body).empty()) throw usage_error(fmt::format("{} has no SELECT", path.string()));
  if (const auto table = first_table_in(report.body, tables); table && !text.contains("@reads")) {
    report.reads.front().name = *table;
  }
  // Blank lines stand for the header, so that an error names the right line.
  const auto lines = [](std::string_view part) {
    return static_cast<size_t>(std::ranges::count(part, '\n'));
  };
  report.body.insert(0, lines(text) - lines(report.body), '\n');
  RE2::Replace(&report.body, R"(;[;\s]*(--[^\n']*\s*|/\*[^']*\*/\s*)*$)", "");
  const Words words = words_of(report.body);
  report.uses.append_range(words);
  report.is_classified = words.contains("classified");
  report.summaries.clear();
  report.is_own = true;
  return report;
}

bool Report::counts_visits() const {
  return body.contains("selected_visits") || (is_own && reads.front().name == lake::kScoredTable &&
                                              RE2::PartialMatch(body, R"((?i)\b(from|join)\s+"?visits\b)"));
}

std::string read_sql_file(const Path& path) {
  const std::string text = read_text_file(path);
  if (!is_utf8(text) || text.contains('\0')) {
    throw usage_error(fmt::format("{} is not UTF-8", path.string()))
        .hint("save it as UTF-8, or convert it with `iconv -f GBK -t UTF-8`");
  }
  return replace_all(text, {{"\r\n", "\n"}, {"\r", "\n"}});
}

bool ReportRequest::compares() const {
  const std::string value = lower_case(options.value("compare").value_or("false"));
  if (value == "false" || value == "0") return false;
  if (value.empty() || value == "true" || value == "1") return true;
  throw usage_error("`compare` is true or false");
}

ReportRequest ReportRequest::with_range(const TimeRange& range) const {
  ReportRequest request = *this;
  request.options.erase("day");
  std::tie(request.options["from"], request.options["to"]) = range.options();
  return request;
}

std::vector<Report> Report::all() {
  std::vector<Report> reports;
  for (const auto& [name, text] : embedded::reports()) reports.push_back(parse(name, text));
  return reports;
}

Report Report::named(std::string_view name) {
  std::vector<std::string> names;
  for (const Report& report : all()) {
    if (report.name == name) return report;
    names.push_back(report.name);
  }
  throw usage_error(fmt::format("there is no report `{}`", name)).hint(suggest(name, names));
}

}  // namespace logsmelt::query
