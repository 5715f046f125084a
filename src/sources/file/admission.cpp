#include "sources/file/admission.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "core/text.h"
#include "engine/guess/guess.h"
#include "engine/mask/masker.h"
#include "engine/parse/coverage.h"
#include "engine/parse/directives.h"
#include "engine/parse/hive_rows.h"
#include "engine/rejects.h"
#include "engine/unwrap/other_output.h"
#include "io/lines.h"
#include "sources/file/rotation.h"
#include "sources/file/server_offsets.h"

namespace logsmelt::sources {
namespace {

constexpr size_t kSampleRecords = 1000;
constexpr size_t kMinSampleLines = 10;
constexpr size_t kMostExplained = 50;

using engine::unwrap::is_error_log_line;
using Line = engine::Sample::Line;

// The lines point into the input's head, or into `unescaped`.
std::vector<std::string_view> first_lines(io::Input& input, const engine::parse::Grammar& grammar,
                                          bool waits_for_pipe, engine::parse::HiveRows& unescaped) {
  std::vector<std::string_view> lines = split(input.head(kSampleRecords, waits_for_pipe), '\n');
  // The last piece may be an incomplete line. Use it only if it is the only one.
  if (lines.size() > 1 && !input.head_is_everything()) lines.pop_back();
  if (grammar.from_hive) lines.assign_range(unescaped.unescape(lines));
  size_t size = 0;
  for (size_t records = 0; size < lines.size() && records < kSampleRecords; ++size) {
    lines[size] = io::clean_line(lines[size]);
    if (!trim(lines[size]).empty() && !engine::parse::is_directive(lines[size])) ++records;
  }
  lines.resize(size);
  return lines;
}

// A binary file may hold whole lines of a log, as cpio and SQLite files do, but it begins with a header that
// has NULs all over it. A crash leaves one run of NULs in a log, and a client can send control characters.
bool is_binary(std::span<const std::string_view> lines) {
  constexpr size_t kHeaderSize = 512;
  constexpr size_t kMostNulRuns = 3;
  size_t seen = 0;
  size_t nul_runs = 0;
  size_t controls = 0;
  for (std::string_view line : lines) {
    line = line.substr(0, kHeaderSize - seen);
    for (size_t at = 0; at < line.size(); ++at) {
      const char c = line[at];
      if (c == '\0' && at > 0 && line[at - 1] != '\0') ++nul_runs;
      if (c > '\1' && c < ' ' && c != '\x1B' && !is_space(c)) ++controls;
    }
    seen += line.size();
    if (seen == kHeaderSize) break;
  }
  // A twentieth is about half of what compressed or encrypted data has.
  return nul_runs > kMostNulRuns || (seen == kHeaderSize && controls * 20 > seen);
}

bool mentions_request(std::string_view line) {
  return line.contains("HTTP/1") || line.contains("HTTP/2") || line.contains("GET") || line.contains("POST");
}

bool mostly(const engine::Sample& sample, auto test) {
  return static_cast<size_t>(std::ranges::count_if(sample.lines(), test, &Line::text)) * 2 >
         sample.lines().size();
}

bool name_has(const Path& path, std::string_view word) {
  return lower_case(path.filename().string()).contains(word);
}

// Returns why a file in a folder is skipped, or an empty string. An access log in an unknown format must
// cause an error, but other files can be skipped.
std::string reason_to_skip(const engine::Pipeline& pipeline, const Path& path, const engine::Sample& sample,
                           size_t fitted) {
  if (mostly(sample, is_error_log_line)) {
    return pipeline.error_table ? "it is an error log in an unknown format" : "it is an error log";
  }
  const bool has_wrapped_requests =
      sample.wrapping().may_have_parts() && mostly(sample, engine::unwrap::looks_like_request);
  if (fitted > 0 || name_has(path, "access") || has_wrapped_requests ||
      (mostly(sample, mentions_request) && !name_has(path, "error"))) {
    return {};
  }
  return "it is not an access log";
}

// Returns the hint for a kind of file that no format string reads, or an empty string.
std::string hint_for_kind(const engine::Pipeline& pipeline, const engine::Sample& sample) {
  if (mostly(sample, is_error_log_line)) {
    return "this is an error log; `ingest` and `pipe --table error_log` read those of nginx and Apache";
  }
  if (mostly(sample, [](std::string_view line) { return line.contains("#CS#"); }) &&
      pipeline.grammar.automatic) {
    return "these look like an airline collector's records, which --preset airline reads";
  }
  if (mostly(sample, [](std::string_view line) { return line.contains("#{"); }) && !pipeline.forked) {
    return "these look like an app's uploads, which --preset app reads";
  }
  if (const std::string_view first = sample.lines().front().text;
      trim(first) == "[" || first.starts_with("[{")) {
    return "this is a JSON array; `jq -c '.[]'` writes one object per line";
  }
  return {};
}

std::string format_hint(const engine::Pipeline& pipeline, const engine::Sample& sample) {
  if (std::string hint = hint_for_kind(pipeline, sample); !hint.empty()) return hint;
  if (const auto guess = pipeline.forked ? std::nullopt : engine::guess_format(sample.texts())) {
    return fmt::format(
        "try {}\nit fits {} of {} lines, and `logsmelt formats --guess` shows how; --keep-going reads lines "
        "that do not fit as rejects",
        guess->flags(), guess->fitted, guess->records);
  }
  if (pipeline.grammar.automatic &&
      mostly(sample, [](std::string_view line) { return line.starts_with('{'); })) {
    return "name its keys under [input.json.NAME] in a pipeline file (`logsmelt preset web` has an "
           "example),\n"
           "or give --nginx-conf; --keep-going reads such lines as rejects";
  }
  return std::string(pipeline.grammar.automatic ? "give" : "check") +
         " the format with --log-format or --nginx-conf; --keep-going reads such lines as rejects";
}

std::vector<Line> misfits_of(const engine::Pipeline& pipeline, const engine::Sample& sample) {
  std::vector<Line> misfits;
  for (const Line& line : sample.lines()) {
    if (engine::parse::match_line(pipeline.grammar, sample.layouts(), line.text, line.header).mismatch) {
      misfits.push_back(line);
    }
  }
  return misfits;
}

// One line may be odd in its own way, and rotation often cuts the first. So this is a line that fails as most
// do.
const Line& typical_misfit(const engine::Pipeline& pipeline, const engine::Sample& sample,
                           std::span<const Line> misfits) {
  if (misfits.size() > 1 && misfits.front().index == 0) misfits = misfits.subspan(1);
  std::map<std::pair<size_t, std::string>, std::vector<const Line*>> by_cause;
  const std::vector<const Line*>* largest = nullptr;
  for (const Line& line : misfits.first(std::min(misfits.size(), kMostExplained))) {
    const auto match = engine::parse::match_line(pipeline.grammar, sample.layouts(), line.text, line.header);
    auto& lines = by_cause[{match.layout, match.mismatch.value_or(engine::parse::Mismatch{}).detail}];
    lines.push_back(&line);
    if (largest == nullptr || lines.size() > largest->size()) largest = &lines;
  }
  return largest == nullptr ? misfits.front() : *largest->front();
}

Error wrong_format(const engine::Pipeline& pipeline, const engine::Sample& sample,
                   std::span<const Line> misfits, std::string_view name, std::string_view headline) {
  const Line& shown = typical_misfit(pipeline, sample, misfits);
  return mismatch_error(pipeline, sample, shown.record, fmt::format("{}:{}", name, shown.index + 1), headline,
                        shown.header)
      .hint(name.ends_with(".toml") ? "a pipeline file is given with --config"
                                    : format_hint(pipeline, sample));
}

// A short input is read whatever it holds, because a few lines do not prove that the format is wrong.
std::string why_nothing_fits(const engine::Pipeline& pipeline, const engine::Sample& sample,
                             std::string_view name) {
  const Error error =
      wrong_format(pipeline, sample, sample.lines(), name, fmt::format("no line of {} fits", name));
  return replace_all(fmt::format("{}; {}", error.what(), error.hint()), {{",\n", ", "}, {"\n", "; "}});
}

Admission judge(Admission admission, const ListedInput& listed, const engine::Pipeline& pipeline,
                const AdmissionRules& rules, const engine::Sample& sample) {
  const std::string& name = admission.input->name();
  const std::vector<Line> misfits = misfits_of(pipeline, sample);
  const size_t lines = sample.lines().size();
  // Whatever else an error log has, its messages are worth reading.
  const bool is_bare = sample.wrapping().seen.empty() && !sample.wrapping().is_console;
  if (sample.error_lines() > 0 &&
      (lines == 0 || (is_bare && sample.error_lines() > misfits.size() && misfits.size() * 2 > lines))) {
    return admission;
  }
  if (lines == 0 && sample.other_lines() > 0) {
    // A container may take long to start, but most of a machine's syslog files never get a request.
    const bool is_syslog = sample.wrapping().seen.has(engine::unwrap::Kind::syslog);
    if (listed.in_folder && is_syslog && !name_has(listed.path, "access")) {
      return {.why_not = "it is not an access log"};
    }
    admission.note =
        fmt::format("the first lines of {} hold no request; they are filtered as other_output", name);
    return admission;
  }
  // Several programs share a syslog file or the output of compose, so one of them need not write most lines.
  const size_t fitted = lines - misfits.size();
  const bool is_shared = !sample.wrapping().seen.empty() && fitted >= kMinSampleLines && fitted * 10 >= lines;
  if (misfits.size() * 2 <= lines || is_shared) {
    if (lines > 0) {
      admission.note = engine::parse::describe_coverage(pipeline.grammar, sample.layouts(), sample.texts());
    }
    return admission;
  }
  if (listed.in_folder) {
    std::string why_not = reason_to_skip(pipeline, listed.path, sample, fitted);
    if (!why_not.empty()) return {.why_not = std::move(why_not)};
  }
  if (lines >= kMinSampleLines && !rules.keep_going) {
    throw wrong_format(
        pipeline, sample, misfits, name,
        fmt::format("wrong format: {} of the first {} lines do not fit, so this input is left out",
                    misfits.size(), lines));
  }
  if (lines < kMinSampleLines && misfits.size() == lines) {
    admission.note = why_nothing_fits(pipeline, sample, name);
  }
  return admission;
}

// The sample of a container's output shows the offset at its start, but an error log has no requests.
void find_server_offsets(const ListedInput& listed, const engine::Pipeline& pipeline, Admission& admission) {
  engine::unwrap::Wrapping& wrapping = admission.wrapping;
  if (!admission.input || !pipeline.error_table || pipeline.grammar.zone || wrapping.is_plain()) return;
  if (!wrapping.is_error_log && listed.path != "-") wrapping.offsets.append_range(offsets_of(listed));
  if (!wrapping.offsets.empty() || !(wrapping.is_error_log || name_has(listed.path, "error"))) return;
  wrapping.offsets = offsets_beside(listed);
  if (wrapping.offsets.empty() && admission.note.empty()) {
    admission.note =
        "no access log shows the time zone of an error log, so it is taken to be that of the lake's days; "
        "--input-tz sets another";
  }
}

}  // namespace

Error mismatch_error(const engine::Pipeline& pipeline, const engine::Sample& sample, std::string_view record,
                     std::string place, std::string_view headline, std::string_view header) {
  engine::mask::MaskRules rules = pipeline.mask;
  rules.mode = engine::mask::MaskMode::redact;
  const engine::Rejection rejection =
      engine::explain_rejection(pipeline, sample.layouts(), sample.wrapping(), record, header);
  const std::string shown = engine::mask::Masker(rules, engine::mask::TextKind::reject)
                                .masked(rejection.line, Content::with_addresses);
  // Masking moves the columns, so they are found again in the line as it is shown.
  const engine::parse::Mismatch spot =
      engine::parse::match_line(pipeline.grammar, {rejection.layout}, shown, header)
          .mismatch.value_or(engine::parse::Mismatch{});
  const std::string wrappers = rejection.wrappers.empty() ? "" : " without " + rejection.wrappers;
  return failure(fmt::format("{}\nread as `{}`{}: {}", headline,
                             pipeline.grammar.layouts[rejection.layout].format.name, wrappers,
                             rejection.why.detail))
      .at({.name = std::move(place), .excerpt = shown, .column = spot.column, .width = spot.width});
}

Admission admit(const ListedInput& listed, const engine::Pipeline& pipeline, const AdmissionRules& rules) {
  if (!listed.problem.empty()) throw failure(listed.problem);
  if (listed.member && listed.member->error) throw Error(*listed.member->error);
  if (listed.in_folder && !listed.is_regular_file()) {
    return {.why_not = "it is not a regular file"};
  }

  Admission admission;
  engine::parse::HiveRows unescaped;
  std::vector<std::string_view> lines;
  try {
    admission.input = listed.open();
    lines = first_lines(*admission.input, pipeline.grammar, rules.waits_for_pipe, unescaped);
  } catch (const Error& error) {
    const bool may_be_log =
        name_has(listed.path, "access") || (name_has(listed.path, "log") && !name_has(listed.path, "error"));
    const bool is_packed_log = has_compression_suffix(listed.path) || has_archive_suffix(listed.path);
    if (!listed.in_folder || may_be_log || (is_packed_log && !name_has(listed.path, "error"))) throw;
    return {.why_not = error.what()};
  }

  if (is_binary(lines)) {
    if (listed.in_folder && !name_has(listed.path, "access")) return {.why_not = "it is not an access log"};
    throw failure(fmt::format("{} is a binary file, not a log", admission.input->name()))
        .hint(
            "logsmelt reads text, also inside gzip, zstd, bzip2, xz, zip and tar; for systemd's journal, "
            "give it the output of journalctl");
  }
  const engine::Sample sample(pipeline, listed.path.filename().string(), lines);
  admission.layouts = sample.layouts();
  admission.wrapping = sample.wrapping();
  if (pipeline.grammar.verbatim) return admission;
  admission = judge(std::move(admission), listed, pipeline, rules, sample);
  find_server_offsets(listed, pipeline, admission);
  return admission;
}

}  // namespace logsmelt::sources
