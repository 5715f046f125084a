#include "engine/parse/request.h"

#include <algorithm>

#include "core/text.h"
#include "engine/parse/values.h"

namespace logsmelt::engine::parse {
namespace {

std::string_view method_of(std::string_view request) {
  constexpr size_t kMaxSize = 24;
  if (request.starts_with("GET ")) return request.substr(0, 3);
  const std::string_view method = request.substr(0, request.substr(0, kMaxSize).find(' '));
  const bool valid = method.size() < std::min(request.size(), kMaxSize) &&
                     std::ranges::all_of(method, [](char c) { return is_letter(c) || c == '-' || c == '_'; });
  return valid ? method : std::string_view();
}

// Returns the last word if it looks like HTTP/1.1 or RTSP/1.0.
std::string_view protocol_of(std::string_view rest) {
  if (rest.size() >= 9 && rest.substr(rest.size() - 9).starts_with(" HTTP/")) {
    return rest.substr(rest.size() - 8);
  }
  const size_t space = rest.rfind(' ');
  const std::string_view word = space == std::string_view::npos ? "" : rest.substr(space + 1);
  const size_t slash = word.find('/');
  const std::string_view name = word.substr(0, std::min(slash, word.find("\\/")));
  const bool valid = slash != std::string_view::npos && slash > 1 && slash + 1 < word.size() &&
                     is_digit(word[slash + 1]) &&
                     std::ranges::all_of(name, [](char c) { return c >= 'A' && c <= 'Z'; });
  return valid ? word : std::string_view();
}

// Where the host begins in "http://example.org/", or 0. JSON may still have its escapes:
// http:\/\/example.org\/.
size_t after_scheme(std::string_view target) {
  const size_t mark = target.substr(0, 10).find(':');
  if (mark == std::string_view::npos || mark == 0 ||
      !std::ranges::all_of(target.substr(0, mark), is_letter)) {
    return 0;
  }
  for (const std::string_view slashes : {"://", R"(:\/\/)"}) {
    if (target.substr(mark).starts_with(slashes)) return mark + slashes.size();
  }
  return 0;
}

bool is_path_or_url(std::string_view text) {
  return text.starts_with('/') || text.starts_with(R"(\/)") || after_scheme(text) > 0;
}

void split_path(std::string_view target, RequestParts& parts) {
  const size_t mark = target.find('?');
  parts[kPath] = target.substr(0, mark);
  if (mark != std::string_view::npos) parts[kQuery] = target.substr(mark + 1);
}

}  // namespace

RequestParts split_host_and_target(std::string_view text) {
  RequestParts parts;
  parts[kHost] = text.substr(0, text.find_first_of("/?"));
  if (parts[kHost].ends_with('\\') && parts[kHost].size() < text.size()) parts[kHost].remove_suffix(1);
  split_path(text.substr(parts[kHost].size()), parts);
  // nginx writes a dash for the target of a request that it could not parse.
  if (parts[kHost].size() == text.size() && text.ends_with('-')) parts[kHost].remove_suffix(1);
  return parts;
}

RequestParts split_target(std::string_view target) {
  RequestParts parts;
  if (const size_t host = target.starts_with('/') ? 0 : after_scheme(target); host > 0) {
    parts = split_host_and_target(target.substr(host));
    if (parts[kPath].empty()) parts[kPath] = "/";
    parts[kHost] = without_port(parts[kHost].substr(parts[kHost].rfind('@') + 1));
    if (!passes(parts[kHost], Check::host)) parts[kHost] = {};
  } else {
    split_path(target, parts);
  }
  return parts;
}

RequestParts split_target_or_url(std::string_view text) {
  const size_t slash = text.find('/');
  const bool has_host = slash != std::string_view::npos && is_host_name(text.substr(0, slash));
  return has_host ? split_host_and_target(text) : split_target(text);
}

// Every path returns `parts`, so that it is built in the caller's place. A copy would stall on its stores.
RequestParts split_request(std::string_view request) {
  RequestParts parts;
  const std::string_view method = method_of(request);
  if (method.empty()) return parts;
  const std::string_view rest = trim_end(request.substr(method.size()));
  const std::string_view protocol = protocol_of(rest);
  const std::string_view target = trim(rest.substr(0, rest.size() - protocol.size()));
  if (protocol.empty() && !is_path_or_url(target)) return parts;
  if (target.starts_with('/')) {
    split_path(target, parts);
  } else {
    parts = split_target(target);
  }
  parts[kMethod] = method;
  parts[kProtocol] = protocol;
  return parts;
}

RequestParts split_request_or_target(std::string_view text) {
  return is_path_or_url(text) ? split_target(text) : split_request(text);
}

RequestParts split_absolute_request(std::string_view request) {
  return request.starts_with("- ") ? RequestParts() : split_request(request);
}

}  // namespace logsmelt::engine::parse
