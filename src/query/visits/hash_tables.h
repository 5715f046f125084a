#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "query/visits/hashes.h"

namespace logsmelt::query {

template <typename Value>
using HashMap = boost::unordered_flat_map<uint64_t, Value, SeededHash>;
using HashSet = boost::unordered_flat_set<uint64_t, SeededHash>;

// A missing key gives a value of zeros.
template <typename Value>
Value value_at(const HashMap<Value>& map, uint64_t key) {
  const auto found = map.find(key);
  return found == map.end() ? Value{} : found->second;
}

}  // namespace logsmelt::query
