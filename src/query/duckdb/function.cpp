// The part of DuckDb that lets queries call functions of ours.
#include "query/duckdb/database.h"

namespace logsmelt::query {
namespace {

using api::call;
using api::Handle;

// Computes the results for a chunk of rows.
using ChunkFunction =
    std::function<void(std::span<const DuckDb::Argument> arguments, size_t rows, Handle output)>;

constexpr size_t kMaxArguments = 4;

void apply_to_chunk(Handle info, Handle input, Handle output) try {
  const auto count = call<uint64_t>("duckdb_data_chunk_get_column_count", input);
  std::array<DuckDb::Argument, kMaxArguments> arguments;
  for (uint64_t index = 0; index < count; ++index) {
    auto* const vector = call<Handle>("duckdb_data_chunk_get_vector", input, index);
    arguments[index] = {.values = call<void*>("duckdb_vector_get_data", vector),
                        .validity = call<uint64_t*>("duckdb_vector_get_validity", vector)};
  }
  (*call<ChunkFunction*>("duckdb_scalar_function_get_extra_info", info))(
      std::span(arguments).first(count), call<uint64_t>("duckdb_data_chunk_get_size", input), output);
} catch (const std::exception& error) {
  call("duckdb_scalar_function_set_error", info, error.what());
}

void delete_function(void* function) {
  const std::unique_ptr<ChunkFunction> owner(static_cast<ChunkFunction*>(function));
}

void register_function(Handle connection, const char* name, std::span<const Type> arguments, Type result,
                       ChunkFunction function) {
  ensure(arguments.size() <= kMaxArguments);
  const api::Owned scalar("duckdb_destroy_scalar_function", call<Handle>("duckdb_create_scalar_function"));
  const auto set_type = [&](const char* setter, Type type) {
    const api::Owned made(
        "duckdb_destroy_logical_type",
        call<Handle>("duckdb_create_logical_type", type == Type::text ? api::kVarchar : api::kBigint));
    call(setter, scalar.handle, made.handle);
  };
  call("duckdb_scalar_function_set_name", scalar.handle, name);
  for (const Type type : arguments) set_type("duckdb_scalar_function_add_parameter", type);
  set_type("duckdb_scalar_function_set_return_type", result);
  call("duckdb_scalar_function_set_special_handling", scalar.handle);  // it is called for NULL too
  call("duckdb_scalar_function_set_extra_info", scalar.handle,
       std::make_unique<ChunkFunction>(std::move(function)).release(), delete_function);
  call("duckdb_scalar_function_set_function", scalar.handle, apply_to_chunk);
  ensure(call<int>("duckdb_register_scalar_function", connection, scalar.handle) == api::kSuccess);
}

void apply_to_texts(const DuckDb::TextFunction& function, std::span<const DuckDb::Argument> vectors,
                    size_t rows, Handle output) {
  call("duckdb_vector_ensure_validity_writable", output);
  auto* validity = call<uint64_t*>("duckdb_vector_get_validity", output);
  const auto assign =
      api::function<void, Handle, uint64_t, const char*, uint64_t>("duckdb_vector_assign_string_element_len");
  std::array<std::string_view, kMaxArguments> arguments;
  std::string result;
  for (uint64_t row = 0; row < rows; ++row) {
    for (size_t index = 0; index < vectors.size(); ++index) arguments[index] = vectors[index].text(row);
    result.clear();
    function(std::span(arguments).first(vectors.size()), result);
    if (result.empty()) {
      validity[row / 64] &= ~(uint64_t{1} << (row % 64));
    } else {
      assign(output, row, result.data(), result.size());
    }
  }
}

}  // namespace

// NOLINTBEGIN(readability-make-member-function-const): they change the database behind the handle
void DuckDb::define_function(const char* name, size_t arguments, TextFunction function) {
  register_function(connection_.handle, name, std::vector(arguments, Type::text), Type::text,
                    std::bind_front(apply_to_texts, std::move(function)));
}

void DuckDb::define_number_function(const char* name, const std::vector<Type>& arguments,
                                    NumberFunction function) {
  register_function(
      connection_.handle, name, arguments, Type::int64,
      [function = std::move(function)](std::span<const Argument> vectors, size_t rows, Handle output) {
        function(vectors, {call<int64_t*>("duckdb_vector_get_data", output), rows});
      });
}
// NOLINTEND(readability-make-member-function-const)

}  // namespace logsmelt::query
