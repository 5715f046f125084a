#pragma once

#include <functional>

#include "runtime/pipeline_instance.h"
#include "sources/file/admission.h"
#include "sources/file/anchors.h"
#include "sources/file/checksums.h"

namespace logsmelt::sources {

// Gets the number of an input's stored bytes that have been read, on any thread.
using Progress = std::function<void(uint64_t bytes)>;

struct LineOptions {
  int64_t first_line = 1;
  std::string header{};  // as in LinesRead
  std::optional<lake::LogId> log_id{};
  std::optional<Day> pruned_before{};
  std::optional<uint64_t> checksums_from{};             // the input's offset, if checksums are wanted
  std::function<bool(std::string_view)> is_finished{};  // see BlockReader
  std::function<bool()> should_yield{};
  Progress progress{};
  const lake::Labels* labels = nullptr;  // if null, the pipeline's
  bool is_partial = false;               // see runtime::Read
  // These go with `checksums_from`.
  std::span<const lake::SharedLines> shared{};  // lines that get checksums, but are not parsed
  Cuts cuts{};
  AnchorIndex* stored_anchors = nullptr;  // if set, reading stops with MayBeStored at a line that has one
};

// Thrown when what was read has been rolled back.
struct MayBeStored : std::exception {};

struct LinesRead {
  Checksums checksums{};
  std::vector<SampledAnchor> anchors{};
  std::string header{};  // an encoded ReadingState
  uint64_t pending_bytes = 0;
  bool ended_early = false;
};

// Puts the rest of the input through the pipeline. The caller commits or rolls back.
LinesRead read_lines(runtime::PipelineInstance& instance, const Admission& admission,
                     const LineOptions& options);

}  // namespace logsmelt::sources
