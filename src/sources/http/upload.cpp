#include "sources/http/upload.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "core/json.h"
#include "core/text.h"
#include "sources/http/body.h"

namespace logsmelt::sources {
namespace {

// Accepts only digits and dots. Any other value is ignored, since it could contain the line's separator.
std::string client_time_of(const net::HttpRequest& request) {
  const auto header = std::ranges::find_if(request.headers, [](const auto& field) {
    return (field.first == "client_time" || field.first == "client-time") && !field.second.empty() &&
           field.second.size() <= 32 && field.second.find_first_not_of("0123456789.") == std::string::npos;
  });
  return header == request.headers.end() ? "" : header->second;
}

// A batch is larger than its request, but it must stay below the longest line that the spool's reader takes.
countly::Limits countly_limits(const CollectSettings& settings) {
  return {.depth = settings.max_depth,
          .size = std::clamp<size_t>(4 * settings.max_body, size_t{64} << 10, size_t{16} << 20)};
}

}  // namespace

net::HttpResponse Receipt::response(bool is_repeated) const {
  std::string body = is_countly ? R"({"result": "Success")" : R"({"status": "ok")";
  if (is_repeated) body += R"(, "repeated": true)";
  if (!has_logs) body += R"(, "rows": 0)";
  if (skipped > 0) {
    body += fmt::format(R"(, "skipped": {}, "warning": {})", skipped, json_string(why_skipped));
  } else if (!has_logs) {
    body += R"(, "warning": "the upload holds no launch, event, error, usage or page view")";
  }
  return {.body = std::move(body += "}\n")};
}

UploadReader::UploadReader(const CollectSettings& settings, Zone zone, countly::DeviceMemory& devices)
    : settings_(settings),
      zone_(std::move(zone)),
      body_reader_(settings.max_depth),
      countly_(settings.apps, devices, countly_limits(settings)) {}

std::expected<Accepted, net::HttpResponse> UploadReader::read(net::HttpRequest request, Address client,
                                                              const LogArrays& arrays) {
  if (auto refusal = decompress_body(request, settings_.max_body))
    return std::unexpected(std::move(*refusal));
  const Arrival arrival{.request = request, .arrays = arrays, .client = client, .at = now()};
  return countly::Api::serves(request.path) ? read_countly(arrival) : read_batch(arrival);
}

std::expected<Accepted, net::HttpResponse> UploadReader::read_batch(const Arrival& arrival) {
  const std::string_view body = trim(without_prefix(arrival.request.body, kByteOrderMark));
  // The classic stack's first client tests its connection in this way.
  if (body.empty()) return Accepted();
  if (const auto why = body_reader_.read(body)) return refused(400, why->detail);
  if (const auto why = arrival.arrays.check_apps(body_reader_, settings_.apps)) return refused(403, *why);

  Accepted accepted{.receipt = {.has_logs = arrival.arrays.has_logs(body_reader_)}};
  Upload& upload = accepted.uploads.emplace_back(line_of(arrival, client_time_of(arrival.request), body));
  // In valid JSON a line break is only ever white space.
  if (body.contains('\n')) std::ranges::replace(upload.line, '\n', ' ');
  if (const std::string key = arrival.request.header("idempotency-key"); !key.empty()) {
    upload.key = SeenKey::of(key, arrival.at);
  }
  return accepted;
}

std::expected<Accepted, net::HttpResponse> UploadReader::read_countly(const Arrival& arrival) {
  auto read = countly_.read(arrival.request, arrival.at);
  if (!read) return std::unexpected(std::move(read.error()));
  Accepted accepted{
      .receipt = {.is_countly = true, .skipped = read->skipped, .why_skipped = std::move(read->why_skipped)}};
  const std::string client_time = client_time_of(arrival.request);
  const std::string key = arrival.request.header("idempotency-key");
  for (const countly::Batch& batch : read->batches) {
    if (!accepted.receipt.has_logs && !body_reader_.read(batch.json)) {
      accepted.receipt.has_logs = arrival.arrays.has_logs(body_reader_);
    }
    const std::string sent_at =
        client_time.empty() && batch.sent_at ? std::to_string(*batch.sent_at) : client_time;
    Upload& upload = accepted.uploads.emplace_back(line_of(arrival, sent_at, batch.json));
    if (!key.empty()) {
      upload.key = SeenKey::of(fmt::format("{}\n{}", key, accepted.uploads.size()), arrival.at);
    } else if (!batch.identity.empty()) {
      upload.key = SeenKey::of(batch.identity, arrival.at);
    }
  }
  return accepted;
}

std::string UploadReader::line_of(const Arrival& arrival, std::string_view client_time,
                                  std::string_view body) {
  return fmt::format("{}.{:03}#{}#{}#{}#200#{}", arrival.at / 1000, arrival.at % 1000, local_time(arrival.at),
                     arrival.client.to_string(), client_time, body);
}

const std::string& UploadReader::local_time(Millis instant) {
  if (std::exchange(second_, instant / 1000) != instant / 1000) {
    const std::chrono::sys_seconds time{std::chrono::seconds(second_)};
    const auto offset = std::chrono::locate_zone(zone_.name())->get_info(time).offset;
    const auto minutes = std::chrono::duration_cast<std::chrono::minutes>(offset).count();
    local_time_ = fmt::format("{:%d/%b/%Y:%H:%M:%S} {}{:02}{:02}", time + offset, minutes < 0 ? '-' : '+',
                              std::abs(minutes) / 60, std::abs(minutes) % 60);
  }
  return local_time_;
}

}  // namespace logsmelt::sources
