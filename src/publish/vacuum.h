#pragma once

#include "delta/log.h"

namespace logsmelt::publish {

// A file that no commit names is deleted at this age at the earliest, because its writer may still commit it.
constexpr Millis kUploadGrace = 2 * kMillisPerDay;

// Deletes the files that were removed longer ago than the table's retention, what killed publishers left, and
// the old part of the log. Returns the number of data files.
uint64_t vacuum(delta::Log& log);

}  // namespace logsmelt::publish
