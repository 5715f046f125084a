#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/batch.h"
#include "core/error.h"
#include "core/file.h"
#include "query/duckdb/api.h"

struct ArrowArrayStream;

namespace logsmelt::query {

class OutOfMemory : public Error {
 public:
  OutOfMemory() : Error(failure("the query ran out of memory").hint("allow more with --memory")) {}
};

// An in-memory DuckDB.
class DuckDb {
 public:
  // Appends its result, which must be UTF-8, to `out`. The empty text stands for NULL, in the arguments too.
  // Several threads call it at once.
  using TextFunction = std::function<void(std::span<const std::string_view> arguments, std::string& out)>;

  // The values of one argument, for a chunk of rows.
  struct Argument {
    const void* values = nullptr;
    const uint64_t* validity = nullptr;  // a bit for each row; null if all are set

    [[nodiscard]] bool is_set(size_t row) const {
      return validity == nullptr || ((validity[row / 64] >> (row % 64)) & 1) != 0;
    }
    [[nodiscard]] std::string_view text(size_t row) const {
      return is_set(row) ? static_cast<const api::String*>(values)[row].view() : "";
    }
    [[nodiscard]] int64_t number(size_t row) const {
      return is_set(row) ? static_cast<const int64_t*>(values)[row] : kNullInteger;
    }
  };
  // Computes a BIGINT for each row of a chunk. Several threads call it at once.
  using NumberFunction = std::function<void(std::span<const Argument> arguments, std::span<int64_t> results)>;

  // `lake` is the folder that holds the Parquet files that queries read.
  explicit DuckDb(Path lake);

  // `memory` is for the whole process. A statement that runs out of it is tried again on one thread, and then
  // with as much as spilling needs. Those settings stay until the next call.
  void limit(uint64_t memory, size_t threads);
  [[nodiscard]] bool exceeds_limit() const { return exceeds_limit_; }

  // Runs any number of statements. Only the last may need much memory, because a retry runs them all.
  void execute(const std::string& sql);
  // If reading `batches` fails, pass its error to throw_error(), or call use_plain_errors() first.
  // Anything but a single SELECT is an error.
  void stream(const std::string& sql, ArrowArrayStream* batches);
  // The result must be one text column with no NULL.
  std::vector<std::string> texts(const std::string& sql);
  // Throws, with the place of the mistake, unless `sql` parses as one SELECT.
  void check_syntax(std::string_view sql);

  void define_function(const char* name, size_t arguments, TextFunction function);
  // Each argument is a text or an int64.
  void define_number_function(const char* name, const std::vector<Type>& arguments, NumberFunction function);
  // Each column holds texts or integers.
  void append(const char* table, std::span<const Column> columns, size_t rows);

  // The views raise these errors in place of damaged files.
  void set_damage_messages(std::vector<std::string> messages) { damage_messages_ = std::move(messages); }
  // Throws OutOfMemory, a usage error or a failure, according to the type of DuckDB's error.
  [[noreturn]] void throw_error(std::string_view error);

 private:
  bool names_damaged_file(std::string_view message);
  [[nodiscard]] std::string limits_sql() const;
  // False if another try cannot help.
  bool prepare_retry(std::string_view error);

  uint64_t buffers_ = 0;
  size_t threads_ = 1;
  bool exceeds_limit_ = false;
  Path lake_;
  std::vector<std::string> damage_messages_;
  api::Owned database_{"duckdb_close"};
  api::Owned connection_{"duckdb_disconnect"};
};

// DuckDB reports errors as JSON. This makes them plain text, for outside readers of a stream().
void use_plain_errors(ArrowArrayStream* batches);

}  // namespace logsmelt::query
