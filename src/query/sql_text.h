#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "core/text.h"
#include "core/time.h"

namespace logsmelt::query {

inline std::string sql_string(std::string_view text) {
  return "'" + replace_all(text, {{"'", "''"}}) + "'";
}

// DuckDB treats every path as a glob. This returns a glob that matches only `path`.
inline std::string sql_glob(const std::string& path) {
  return sql_string(replace_all(path, {{"*", "[*]"}, {"?", "[?]"}, {"[", "[[]"}}));
}

inline std::string sql_identifier(std::string_view name) {
  return '"' + replace_all(name, {{"\"", "\"\""}}) + '"';
}

// DuckDB reads INT96 without a time zone, and a cast would assume the session's zone instead of UTC.
inline std::string sql_instant_of_int96(std::string_view column) {
  return "make_timestamptz(epoch_us(" + sql_identifier(column) + ")) AS " + sql_identifier(column);
}

inline std::string sql_date(Day day) {
  return "DATE " + sql_string(format_day(day));
}

using Words = std::set<std::string, std::less<>>;

// Returns every word that could be an identifier, in lower case, including words inside strings. It also
// returns `#`, which refers to a column by position.
inline Words words_of(std::string_view sql) {
  Words words;
  std::string word;
  for (const char c : std::string(sql) + ' ') {
    if (is_alphanumeric(c) || c == '_') {
      word += to_lower(c);
    } else if (!word.empty()) {
      words.insert(std::exchange(word, ""));
    }
  }
  if (sql.contains('#')) words.emplace("#");
  return words;
}

}  // namespace logsmelt::query
