#include "server/protocol.h"

#include <cstring>

#include "core/bytes.h"
#include "net/http/server.h"

namespace logsmelt::server {
namespace {

// Both processes run the same program, so they have the same byte order.
std::string number_bytes(uint64_t number) {
  return std::string(bytes_in(number));
}

uint64_t take_number(std::string_view& bytes) {
  uint64_t number = 0;
  std::memcpy(&number, bytes.data(), sizeof number);
  bytes.remove_prefix(sizeof number);
  return number;
}

}  // namespace

std::string framed(std::string_view bytes) {
  return number_bytes(bytes.size()).append(bytes);
}

std::optional<std::string_view> take_frame(std::string_view& bytes) {
  if (bytes.size() < sizeof(uint64_t)) return std::nullopt;
  std::string_view rest = bytes;
  const uint64_t size = take_number(rest);
  if (rest.size() < size) return std::nullopt;
  bytes = rest.substr(size);
  return rest.substr(0, size);
}

std::string QueryRequest::encode() const {
  std::string bytes = number_bytes(static_cast<uint64_t>(kind)) +
                      number_bytes(static_cast<uint64_t>(format)) + number_bytes(limit) + framed(subject);
  for (const auto& [name, value] : options) bytes += framed(name) + framed(value);
  return bytes;
}

QueryRequest QueryRequest::decode(std::string_view bytes) {
  QueryRequest request{.kind = static_cast<Kind>(take_number(bytes)),
                       .format = static_cast<render::ResultFormat>(take_number(bytes)),
                       .limit = take_number(bytes),
                       .subject = std::string(take_frame(bytes).value_or(""))};
  while (const auto name = take_frame(bytes)) request.options.emplace(*name, take_frame(bytes).value_or(""));
  return request;
}

QueryResponse QueryResponse::error(unsigned status, std::string_view reason, std::string_view hint) {
  return {.status = status, .body = net::HttpResponse::error(status, reason, hint).body};
}

std::string QueryResponse::encode() const {
  return number_bytes(status) + framed(warning) + body;
}

QueryResponse QueryResponse::decode(std::string_view bytes) {
  const auto status = static_cast<unsigned>(take_number(bytes));
  const std::string_view warning = take_frame(bytes).value_or("");
  return {.status = status, .body = std::string(bytes), .warning = std::string(warning)};
}

}  // namespace logsmelt::server
