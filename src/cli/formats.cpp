#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/console.h"
#include "cli/lake_options.h"
#include "cli/pipeline_options.h"
#include "cli/run_options.h"
#include "core/text.h"
#include "core/unicode.h"
#include "engine/guess/guess.h"
#include "engine/parse/coverage.h"
#include "engine/parse/format_catalog.h"
#include "engine/trace.h"
#include "io/line_reader.h"
#include "sources/file/listing.h"

namespace logsmelt::cli {
namespace {

void print_catalog(const std::vector<engine::parse::CatalogEntry>& entries, render::ResultFormat format) {
  // Samples are too wide for a table.
  const size_t width = format == render::ResultFormat::table ? 2 : 3;
  std::vector<std::string> columns{"name", "description", "sample"};
  columns.resize(width);
  File out = File::standard_output();
  const auto writer = render::make_result_writer(format, out);
  writer->begin(columns);
  for (const engine::parse::CatalogEntry& entry : entries) {
    const std::array cells{render::Cell::of(entry.name), render::Cell::of(entry.description),
                           render::Cell::of(entry.sample)};
    writer->row(std::span(cells).first(width));
  }
  writer->end();
}

void show_format(const std::string& name, render::ResultFormat format) {
  std::vector<engine::parse::CatalogEntry> entries = engine::parse::format_catalog();
  std::vector<std::string> names;
  for (const engine::parse::CatalogEntry& entry : entries) {
    if (!std::ranges::contains(names, entry.name)) names.push_back(entry.name);
  }
  std::erase_if(entries, [&](const engine::parse::CatalogEntry& entry) { return entry.name != name; });
  if (entries.empty()) {
    std::error_code ignored;
    throw usage_error(fmt::format("no built-in format is named `{}`", name))
        .hint(std::filesystem::exists(name, ignored) ? "to find the format of a file, put --guess before it"
                                                     : suggest(name, names));
  }
  if (format != render::ResultFormat::table) {
    print_catalog(entries, format);
    return;
  }
  for (const engine::parse::CatalogEntry& entry : entries) {
    File::standard_output().write(
        fmt::format("{}: {}\n{}\n", entry.name, entry.description, trim_end(entry.sample)));
  }
}

std::vector<std::string> read_lines_to_guess(const std::string& path) {
  constexpr size_t kMaxLines = 1000;
  constexpr size_t kMaxBytes = size_t{2} << 20;
  if (sources::is_object_url(path)) {
    throw usage_error("--guess reads a file or standard input, not a URL")
        .hint("download one of the objects");
  }
  io::LineReader reader(path);
  std::vector<std::string> lines;
  for (size_t bytes = 0; lines.size() < kMaxLines && bytes < kMaxBytes;) {
    const auto line = reader.next();
    if (!line) break;
    if (!trim(*line).empty()) lines.emplace_back(*line);
    bytes += line->size() + 1;
  }
  return lines;
}

// Without a zone, a format could not read times that have none.
engine::Pipeline pipeline_for_guess(Arguments arguments, const std::string& format) {
  if (!format.empty()) arguments.set("--log-format", {format});
  if (!arguments.has("--input-tz")) arguments.set("--input-tz", {"UTC"});
  return compile(settings_from(arguments)).pipeline;
}

engine::FormatGuess guess_from(std::span<const std::string_view> lines, const Arguments& arguments) {
  const engine::Sample sample(pipeline_for_guess(arguments, ""), "", lines);
  if (!arguments.has("--ignore-built-in")) {
    if (auto built_in = engine::find_built_in_format(sample.texts())) return std::move(*built_in);
  }
  auto inferred = engine::infer_format(sample.texts());
  if (inferred) return std::move(*inferred);
  // What looks like a wrapper may hold the only time of the line.
  if (!std::ranges::equal(sample.texts(), lines)) {
    if (auto whole = engine::infer_format(lines)) return std::move(*whole);
  }
  throw Error(inferred.error());
}

// The columns that parsing fills from the first line that fits, masked as `explain` shows them.
std::string first_row_of(const engine::Pipeline& pipeline, const engine::Sample& sample) {
  const auto first = std::ranges::find_if(sample.lines(), [&](const engine::Sample::Line& line) {
    return !engine::parse::match_line(pipeline.grammar, sample.layouts(), line.text, line.header).mismatch;
  });
  if (first == sample.lines().end()) throw failure("the best guess fits no line inside its wrappers");
  std::string text;
  for (const engine::TraceLine& line : engine::trace(pipeline, sample, first->record, first->header).lines) {
    if (line.stage != "parse" || line.column.empty()) continue;
    text += fmt::format("  {:<13} {}\n", line.column, printable(line.value));
  }
  return text;
}

void guess_and_report(const std::string& path, const Arguments& arguments) {
  const std::vector<std::string> texts = read_lines_to_guess(path);
  const std::vector<std::string_view> lines(texts.begin(), texts.end());
  const engine::FormatGuess guess = guess_from(lines, arguments);
  const engine::Pipeline pipeline = pipeline_for_guess(arguments, guess.format);
  const engine::Sample sample(pipeline, "", lines);
  const std::string row = first_row_of(pipeline, sample);

  File::standard_output().write(guess.format + "\n");
  fmt::print(stderr, "This {}format fits {} of {} lines. The first of them is read as:\n{}",
             guess.is_built_in ? "built-in " : "", guess.fitted, guess.records, row);
  std::ranges::for_each(guess.notes, print_note);
  const std::string unread =
      guess.is_built_in ? engine::parse::describe_coverage(pipeline.grammar, sample.layouts(), sample.texts())
                        : "";
  if (!unread.empty()) print_note(unread + "; --ignore-built-in guesses a format string to start from");
  if (guess.needs_zone) {
    print_note(std::string("the times have no zone, so pass --input-tz too") +
               (arguments.has("--input-tz") ? "" : "; above, they are read as UTC"));
  }
  if (printable(guess.format) != guess.format) {
    print_note("the format has invisible characters; in a shell, write " + guess.flags());
  }
}

int run_formats(const Arguments& arguments) {
  if (const auto path = arguments.find("--guess")) {
    if (arguments.has("NAME") || arguments.has("--format")) {
      throw usage_error(
          "--guess takes one file and prints one string, so it cannot go with a name or --format");
    }
    guess_and_report(*path, arguments);
    return 0;
  }
  for (const char* flag : {"--ignore-built-in", "--input-tz"}) {
    if (arguments.has(flag)) throw usage_error(fmt::format("{} needs --guess", flag));
  }
  if (const auto name = arguments.find("NAME")) {
    show_format(*name, format_from(arguments));
  } else {
    print_catalog(engine::parse::format_catalog(), format_from(arguments));
  }
  return 0;
}

}  // namespace

Command formats_command() {
  return {
      .name = "formats",
      .summary = "List the built-in log formats, show one, or guess the format of a file",
      .examples =
          "logsmelt formats\nlogsmelt formats combined\n"
          "logsmelt ingest odd.log --log-format \"$(logsmelt formats --guess odd.log)\"",
      .options = {{.name = "NAME", .value = "NAME", .help = "Show this format, with a sample line"},
                  {.name = "--guess",
                   .value = "FILE",
                   .help = "Print a value for --log-format that reads this file, or standard input for -"},
                  {.name = "--ignore-built-in",
                   .value = "",
                   .help = "Guess a format string, even if a built-in format reads the file"},
                  pipeline_option("--input-tz"),
                  format_option()},
      .run = run_formats};
}

}  // namespace logsmelt::cli
