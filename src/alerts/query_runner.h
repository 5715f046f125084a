#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/time.h"
#include "runtime/settings/run_settings.h"
#include "server/query_process.h"

namespace logsmelt::alerts {

// Each column's name and its value as text, cut to 200 characters. NULL is empty.
using ResultRow = std::vector<std::pair<std::string, std::string>>;

struct QueryCancelled : std::exception {};

// The part of run.memory that the queries of alerts get.
uint64_t query_memory(const runtime::RunSettings& settings);

// Runs SQL in a child process, confined as the dashboard's is. So no query can crash the ingest, and one that
// takes too much time or memory is killed, which also releases its lock on the lake.
class QueryRunner {
 public:
  // The thread that calls select() must outlive the runner.
  QueryRunner(const Path& lake, uint64_t memory, std::function<bool()> should_cancel = {});

  // Throws an Error if the query fails, or QueryCancelled.
  std::vector<ResultRow> select(const std::string& sql, size_t most_rows, Millis timeout);
  // Runs it as it was written, so that an error shows its own text, and drops the result.
  void test(const std::string& sql, Millis timeout) { execute(sql, 1, timeout); }

 private:
  std::string execute(const std::string& sql, size_t most_rows, Millis timeout);
  server::QueryResponse ask(const std::string& sql, size_t most_rows, Millis timeout);

  server::QueryProcessSettings settings_;
  std::function<bool()> should_cancel_;
  std::unique_ptr<server::QueryProcess> process_;
};

}  // namespace logsmelt::alerts
