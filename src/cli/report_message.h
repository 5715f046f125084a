#pragma once

#include "alerts/webhook/client.h"
#include "cli/command.h"
#include "query/reports/report.h"
#include "render/result.h"

namespace logsmelt::cli {

// `report --send`: collects a report's rows, and posts them as one message.
class ReportMessage final : public render::ResultWriter {
 public:
  // Throws if a webhook is not in the pipeline file, or lacks its URL.
  ReportMessage(const query::Report& report, const Arguments& arguments);

  void begin(const std::vector<std::string>& columns) override { columns_ = columns; }
  void row(std::span<const render::Cell> cells) override;
  void end() override {}

  // Tries every webhook, and returns the exit code.
  int send(const query::Report& report, const query::ReportRequest& request);

 private:
  [[nodiscard]] std::vector<std::string> lines(bool is_chinese) const;
  [[nodiscard]] Json rows_as_json() const;

  std::vector<alerts::WebhookClient> clients_;
  uint64_t limit_;
  std::vector<std::string> columns_;
  std::vector<std::vector<render::Cell>> rows_;
  int64_t more_ = 0;
};

}  // namespace logsmelt::cli
