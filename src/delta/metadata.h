#pragma once

#include <span>

#include "core/schema.h"
#include "delta/state.h"

namespace logsmelt::delta {

// For a table without columns.
Metadata new_metadata(std::string name, std::vector<std::string> partition_columns);
// Appends the fields that the table lacks. Throws if it has one with another type.
void add_columns(Metadata& metadata, std::span<const Field> fields);

// Why logsmelt must not write to this table, or "".
std::string unsupported_feature(const TableState& table);

// How long a removed file is kept for the readers of earlier versions.
Millis file_retention(const Metadata& metadata);
void set_file_retention(Metadata& metadata, Millis time);
// How long a commit stays in the log.
Millis log_retention(const Metadata& metadata);

}  // namespace logsmelt::delta
