#include "sources/http/segment.h"

#include <fcntl.h>
#include <fmt/compile.h>

#include <algorithm>
#include <charconv>

#include "core/checksum.h"
#include "core/records.h"
#include "core/text.h"

namespace logsmelt::sources {
namespace {

constexpr size_t kChecksumWidth = 9;  // with its space

uint64_t hex_word(std::string_view digits) {
  uint64_t word = 0;
  std::from_chars(digits.begin(), digits.end(), word, 16);
  return word;
}

bool is_intact(std::string_view line) {
  return line.size() > kChecksumWidth && hex_word(line.substr(0, 8)) == checksum(line.substr(kChecksumWidth));
}

std::optional<int64_t> announced_size(std::string_view line) {
  if (line.size() <= kChecksumWidth || line[kChecksumWidth] != '*' || !is_intact(line)) return std::nullopt;
  return parse_digits(line.substr(kChecksumWidth + 1));
}

void append_checked(std::string_view head, std::string_view rest, std::string& out) {
  fmt::format_to(std::back_inserter(out), FMT_COMPILE("{:08x} "), checksum(rest, checksum(head)));
  out.append(head).append(rest) += '\n';
}

std::optional<std::string_view> unframe(std::string_view line, std::vector<SeenKey>& keys) {
  if (!is_intact(line)) return std::nullopt;
  line.remove_prefix(kChecksumWidth);
  const std::string_view key = line.substr(0, line.find(' '));
  if (key.size() > 32) {
    keys.push_back({.digest = {hex_word(key.substr(0, 16)), hex_word(key.substr(16, 16))},
                    .at = parse_digits(key.substr(33)).value_or(0)});
  }
  return line.substr(std::min(key.size() + 1, line.size()));
}

}  // namespace

std::optional<Segment> Segment::at(const Path& path) {
  const std::string stem = path.stem();
  const size_t dash = stem.rfind('-');
  const auto number = parse_digits(stem.substr(dash + 1));
  if (path.extension() != ".spool" || dash == std::string::npos || !number) return std::nullopt;
  const Segment segment{.run = stem.substr(0, dash),
                        .number = static_cast<uint64_t>(*number),
                        .bytes = static_cast<uint64_t>(File(path, O_RDONLY).status().st_size)};
  return segment.file_name() == path.filename() ? std::optional(segment) : std::nullopt;
}

std::string Segment::file_name() const {
  return fmt::format("{}-{:09}.spool", run, number);
}

void append_framed(const Upload& upload, std::string& out) {
  const auto& key = upload.key;
  const std::string head =
      key ? fmt::format(FMT_COMPILE("{:016x}{:016x}@{} "), key->digest[0], key->digest[1], key->at) : "- ";
  if (upload.line.contains('\n')) {
    append_checked("*", std::to_string(kChecksumWidth + head.size() + upload.line.size()), out);
  }
  append_checked(head, upload.line, out);
}

SegmentReader::SegmentReader(const Path& path) : file_(path, O_RDONLY) {}

bool SegmentReader::next(SegmentBlock& block) {
  std::string& buffer = block.buffer;
  if (buffer.empty()) buffer.resize((size_t{256} << 10) + kRecordPadding);
  for (;; buffer.resize(buffer.size() * 2)) {
    const std::span room(buffer.data(), buffer.size() - kRecordPadding);
    const std::string_view bytes(room.data(), file_.read_at(offset_, room));
    block.records.clear();
    const size_t taken = take_frames(bytes, block.records);
    offset_ += taken;
    if (taken > 0 || bytes.size() < room.size()) return taken > 0;
  }
}

size_t SegmentReader::take_frames(std::string_view bytes, std::vector<std::string_view>& records) {
  for (size_t taken = 0;;) {
    size_t begin = taken;
    size_t end = bytes.find('\n', begin);
    if (end == std::string_view::npos) return taken;
    if (const auto size = announced_size(bytes.substr(begin, end - begin))) {
      begin = end + 1;
      end = begin + static_cast<size_t>(*size);
      if (end >= bytes.size()) return taken;
    }
    const std::string_view frame = bytes.substr(begin, end - begin);
    if (const auto record = unframe(frame, content_.keys)) {
      records.push_back(*record);
    } else {
      content_.damaged_lines +=
          static_cast<uint64_t>(std::max<ptrdiff_t>(1, std::ranges::count(frame, '\n')));
    }
    taken = end + 1;
  }
}

SegmentContent SegmentReader::finish() {
  for (SegmentBlock block; next(block);) {
  }
  return std::move(content_);
}

}  // namespace logsmelt::sources
