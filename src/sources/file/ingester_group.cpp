// How the Ingester commits many small inputs together. A commit costs several fsyncs and a Parquet file,
// which is far more than reading a few hundred lines.
#include "sources/file/ingester.h"
#include "sources/file/input_error.h"

namespace logsmelt::sources {

// The rows of one member cannot be rolled back alone. So an input is first read without the pipeline, which
// finds damage, and lines that the lake or the group may have.
bool Ingester::can_join_group(const Target& target, const ListedInput& listed, io::Input& input) {
  const bool may_join = listed.remote || (groups_files_ && listed.is_regular_file() && !listed.member);
  if (!may_join || input.stored_size() > kLargestGrouped || target.is_known || !target.suspects.empty()) {
    return false;
  }
  AnchorIndex* stored = target.change.is_separate ? nullptr : &anchors_for(target);
  return with_input_errors([&] {
    BlockReader reader(input, {.longest_record = pipeline_.grammar.max_record_size});
    bool is_new = true;
    for (Block block; is_new && reader.next(block);) {
      is_new = stored == nullptr ||
               (!group_.anchors.has_line_of(block) && stored->search(block, sample_anchors(block)).empty());
    }
    input.rewind();
    return is_new;
  });
}

void Ingester::add_to_group(Target target, const LinesRead& lines) {
  constexpr size_t kMostPositionBytes = size_t{4} << 20;
  advance(target, lines);
  if (group_.changes.empty()) group_.due = Deadline(std::chrono::seconds(10));
  group_.keys.insert(target.change.log.key);
  group_.anchors.add(lines.anchors);
  group_.position_bytes += target.change.advance.size() + target.change.log.tail.size();
  group_.changes.push_back(std::move(target.change));
  if (group_.position_bytes > kMostPositionBytes || group_.due.has_passed()) commit_group();
}

void Ingester::commit_group() {
  if (group_.changes.empty()) return;
  runtime::Checkpoint checkpoint = checkpoint_for(group_.changes);
  try {
    if (instance_.commit(std::move(checkpoint))) group_ = {};
  } catch (const Error&) {
    drop_group();
    throw;
  }
  drop_group();
}

void Ingester::drop_group() {
  for (const lake::LogChange& change : group_.changes) dropped_.insert(change.log.name);
  group_ = {};
}

}  // namespace logsmelt::sources
