#include "cli/report_message.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/report_output.h"
#include "core/text.h"

namespace logsmelt::cli {
namespace {

constexpr uint64_t kMostSentRows = 500;
constexpr size_t kLongestSentCell = 2000;

std::string period_text(const query::Report& report, const query::ReportRequest& request) {
  const query::TimeRange range = report.range(request);
  Zone zone = request.zone;
  const bool has_whole_days = range.partial_days().empty();
  const auto text = [&](const std::optional<Millis>& time, Millis back) -> std::string {
    if (!time) return "";
    return has_whole_days ? format_day(zone.day_of(*time - back)) : zone.format_local(*time);
  };
  const std::string from = text(range.from, 0);
  const std::string to = text(range.from ? range.until.value_or(now()) : range.until, 1);
  return from == to ? from : std::string(trim(from + " – " + to));
}

}  // namespace

ReportMessage::ReportMessage(const query::Report& report, const Arguments& arguments)
    : limit_(ReportOutput::limit_from(arguments, report.ranked ? "20" : "0")) {
  if (limit_ == 0 || limit_ > kMostSentRows) limit_ = kMostSentRows;
  const std::optional<std::string> file = arguments.find("--config");
  if (!file) {
    throw usage_error("--send needs --config")
        .hint("give the pipeline file that has the [webhook.NAME] section");
  }
  const std::vector<alerts::Webhook> webhooks =
      alerts::Webhook::compile(config::parse_toml(read_text_file(*file), *file));
  for (const std::string& name : arguments.list("--send")) {
    clients_.emplace_back(alerts::webhook_named(webhooks, name));
  }
  if (clients_.empty()) throw usage_error("--send takes the name of a webhook");
}

void ReportMessage::row(std::span<const render::Cell> cells) {
  if (rows_.size() == limit_) {
    ++more_;
    return;
  }
  for (render::Cell& cell : rows_.emplace_back(cells.begin(), cells.end())) {
    if (cell.text.size() > kLongestSentCell) {
      cell = render::Cell::of(alerts::shortened(cell.text, kLongestSentCell));
    }
  }
}

// Chats have no fixed-width font, so columns are not aligned. A single row reads better as a list.
std::vector<std::string> ReportMessage::lines(bool is_chinese) const {
  if (rows_.empty()) return {is_chinese ? "没有数据" : "No rows"};
  std::vector<std::string> lines;
  if (rows_.size() > 1) lines.push_back(join(columns_, " | "));
  for (const std::vector<render::Cell>& row : rows_) {
    std::vector<std::string> cells;
    cells.reserve(row.size());
    for (const render::Cell& cell : row) {
      const std::string text = cell.kind == render::Cell::Kind::null ? "-" : cell.text;
      cells.push_back(rows_.size() == 1 ? columns_[cells.size()] + ": " + text
                                        : alerts::shortened(text, 200));
    }
    lines.append_range(rows_.size() == 1 ? cells : std::vector{join(cells, " | ")});
  }
  return lines;
}

Json ReportMessage::rows_as_json() const {
  std::string text;
  const auto writer = render::make_result_writer(render::ResultFormat::json, text);
  writer->begin(columns_);
  for (const std::vector<render::Cell>& row : rows_) writer->row(row);
  writer->end();
  return Json::raw(std::string(trim(text)));
}

int ReportMessage::send(const query::Report& report, const query::ReportRequest& request) {
  const std::string title(trim(Path(report.name).stem().string() + " " + period_text(report, request)));
  int code = 0;
  for (alerts::WebhookClient& client : clients_) {
    const bool is_chinese = client.webhook().is_chinese;
    try {
      client.deliver({.id = alerts::new_message_id(),
                      .status = "report",
                      .time = now(),
                      .title = (is_chinese ? "报表：" : "REPORT: ") + title,
                      .lines = lines(is_chinese),
                      .more = more_,
                      .details = {{"report", report.name}, {"rows", rows_as_json()}, {"more", more_}}});
    } catch (const Error& error) {
      print_error(error);
      code = 1;
    }
  }
  return code;
}

}  // namespace logsmelt::cli
