#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace logsmelt::sources {

// Whether the body begins as an array of objects or strings does.
bool begins_json_array(std::string_view body);

// Shippers send a batch as a JSON array, or as objects that follow each other with no newline. This returns
// one line for each item: an object as it is, and a string decoded. It returns nothing for any other body,
// and for objects that are on lines of their own already.
std::optional<std::string> json_batch_as_lines(std::string_view body);

}  // namespace logsmelt::sources
