#include "query/visits/day_history.h"

#include "core/bytes.h"
#include "core/checksum.h"

namespace logsmelt::query {
namespace {

void for_each_list(auto& history, auto visit) {
  visit(history.sites);
  visit(history.addresses);
  visit(history.renderers);
  visit(history.heads);
  visit(history.tails);
}

}  // namespace

void DayHistory::Votes::add(const Votes& other) {
  everyone += other.everyone;
  readers += other.readers;
  with_assets += other.with_assets;
  with_old_protocol += other.with_old_protocol;
  renderers += other.renderers;
  sure += other.sure;
  sure_and_hosted += other.sure_and_hosted;
}

void DayHistory::Abuse::add(const Abuse& other) {
  probes += other.probes;
  posts += other.posts;
  blind_posts += other.blind_posts;
}

// Each list is its size in bytes, and then its items as they are in memory.
std::string DayHistory::encode() const {
  std::string bytes;
  for_each_list(*this, [&](const auto& list) {
    const std::string_view items = bytes_in(std::span(list));
    bytes.append(bytes_in(uint64_t{items.size()})).append(items);
  });
  return bytes.append(bytes_in(checksum(bytes)));
}

std::optional<DayHistory> DayHistory::decode(std::string_view bytes) {
  if (bytes.size() <= sizeof(uint32_t)) return std::nullopt;
  bytes.remove_suffix(sizeof(uint32_t));
  if (checksum(bytes) != load<uint32_t>(bytes.end())) return std::nullopt;
  DayHistory history;
  for_each_list(history, [&]<typename Item>(std::vector<Item>& list) {
    if (bytes.size() < sizeof(uint64_t)) return;
    const std::string_view items = bytes.substr(sizeof(uint64_t), load<uint64_t>(bytes.data()));
    list.resize(items.size() / sizeof(Item));
    items.copy(reinterpret_cast<char*>(list.data()), list.size() * sizeof(Item));
    bytes.remove_prefix(sizeof(uint64_t) + items.size());
  });
  return history;
}

}  // namespace logsmelt::query
