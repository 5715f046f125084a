// What senders give the receiver: any bytes must become whole lines, or be refused.
#include <algorithm>
#include <utility>

#include "core/error.h"
#include "sources/receive/protocols/json_batch.h"
#include "sources/receive/protocols/otlp.h"
#include "sources/receive/protocols/syslog_frames.h"

namespace logsmelt::sources {
namespace {

std::pair<std::string, uint64_t> framed_in_pieces(std::string_view input, size_t piece) {
  constexpr size_t kLongest = 200;
  SyslogFramer framer(kLongest);
  SyslogLines lines;
  uint64_t dropped = 0;
  for (size_t at = 0; at < input.size(); at += piece) dropped += framer.add(input.substr(at, piece), lines);
  if (!framer.finish(true, lines)) ++dropped;
  ensure(std::cmp_equal(std::ranges::count(lines.text, '\n'), lines.count));
  return {lines.text, dropped};
}

void check_received(std::string_view input) {
  // Where TCP happens to cut the bytes must not matter.
  const auto whole = framed_in_pieces(input, input.size() + 1);
  ensure(whole == framed_in_pieces(input, 1) && whole == framed_in_pieces(input, 37));

  if (const auto lines = json_batch_as_lines(input)) {
    ensure(lines->size() <= 2 * input.size() && (lines->empty() || lines->ends_with('\n')));
  }
  for (const otlp::Encoding encoding : {otlp::Encoding::protobuf, otlp::Encoding::json}) {
    constexpr size_t kLargest = 1 << 16;
    if (const auto logs = otlp::read_request(input, {.encoding = encoding, .largest = kLargest})) {
      ensure(logs->lines.size() <= kLargest && (logs->lines.empty() || logs->lines.ends_with("}\n")));
    }
  }
}

}  // namespace
}  // namespace logsmelt::sources

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  logsmelt::sources::check_received({reinterpret_cast<const char*>(data), size});
  return 0;
}
