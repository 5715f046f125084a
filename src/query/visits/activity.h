#pragma once

#include <algorithm>
#include <cstdint>

#include "core/time.h"

namespace logsmelt::query {

// Milliseconds from midnight UTC of the day that is being judged.
using Offset = int32_t;
constexpr Offset kNever = INT32_MAX;

// How the first act of a visit came about. An act is a request that the client chose to make, unlike those
// that a page makes for it.
enum class Entry : uint8_t { bare, bare_front, from_address, from_itself, from_link };

// What is true of an activity if it is true of any of its requests.
namespace trait {
constexpr uint32_t kBot = 1 << 0;
constexpr uint32_t kBrowser = 1 << 1;
constexpr uint32_t kBeacon = 1 << 2;
constexpr uint32_t kCall = 1 << 3;
constexpr uint32_t kIcon = 1 << 4;
constexpr uint32_t kCachedPage = 1 << 5;
constexpr uint32_t kReadsRobots = 1 << 6;
constexpr uint32_t kByAddress = 1 << 7;  // its Host is an address
constexpr uint32_t kHosted = 1 << 8;
constexpr uint32_t kRelayed = 1 << 9;
constexpr uint32_t kPrivate = 1 << 10;
// These come from the rest of the day. See DayFacts.
constexpr uint32_t kShared = 1 << 11;
constexpr uint32_t kProxy = 1 << 12;
constexpr uint32_t kChangesAgent = 1 << 13;
constexpr uint32_t kMoved = 1 << 14;
constexpr uint32_t kInCampaign = 1 << 15;
}  // namespace trait

// What one client did in some of its requests. A client is a pair of address and user agent.
template <typename Count>
struct BasicActivity {
  uint64_t client = 0;
  uint64_t address = 0;
  // Sets of paths, as Bloom filters of one word.
  uint64_t viewed = 0;
  uint64_t left_by_link = 0;
  uint64_t acts = 0;

  Offset first = kNever;
  Offset last = -kNever;
  Offset entry = kNever;  // the time of the first act * 8 + its Entry
  Offset first_submit = kNever;
  uint32_t site = UINT32_MAX;  // the lowest hash of a host
  uint32_t agent = 0;
  uint32_t interface = 0;  // of the whole address, where `address` is of its /64
  uint32_t asn = 0;        // 0 if the address is not routed
  uint32_t traits = 0;

  Count requests = 0;
  Count pages = 0;
  Count form_pages = 0;
  Count served = 0;
  Count asset_points = 0;  // 3 for an asset with a referer. A scanner fetches scripts too, but sends none
  Count logins = 0;
  Count forms = 0;
  Count accepted = 0;  // logins and forms
  Count posts = 0;
  Count refused = 0;
  Count secrets = 0;
  Count consoles = 0;
  Count old_protocol = 0;
  Count agent_age = 0;  // in tenths of a year since its version was replaced

  [[nodiscard]] bool has(uint32_t trait) const { return (traits & trait) != 0; }
  [[nodiscard]] bool has_assets() const { return asset_points >= 3; }
  [[nodiscard]] bool renders() const { return has_assets() || has(trait::kBeacon); }

  // `other` must be of the same client, unless this is empty.
  template <typename Other>
  void add(const BasicActivity<Other>& other) {
    client = other.client;
    address = other.address;
    viewed |= other.viewed;
    left_by_link |= other.left_by_link;
    acts |= other.acts;
    first = std::min(first, other.first);
    last = std::max(last, other.last);
    entry = std::min(entry, other.entry);
    first_submit = std::min(first_submit, other.first_submit);
    site = std::min(site, other.site);
    agent = other.agent;
    interface = other.interface;
    asn = other.asn;
    traits |= other.traits;
    requests += other.requests;
    pages += other.pages;
    form_pages += other.form_pages;
    served += other.served;
    asset_points += other.asset_points;
    logins += other.logins;
    forms += other.forms;
    accepted += other.accepted;
    posts += other.posts;
    refused += other.refused;
    secrets += other.secrets;
    consoles += other.consoles;
    old_protocol += other.old_protocol;
    agent_age = std::max<Count>(agent_age, other.agent_age);
  }

  // For an activity of the day that is `days` after the one that is being judged.
  void shift(int days) {
    const auto by = static_cast<Offset>(days * kMillisPerDay);
    first += by;
    last += by;
    if (entry != kNever) entry += by * 8;
    if (first_submit != kNever) first_submit += by;
  }
};

// A slice or a visit. A slice is what a client did in one period that is as long as the gap that ends a
// visit. All its requests therefore belong to one visit, and only slices need to be sorted.
using Activity = BasicActivity<uint32_t>;

// Some requests of a slice. Where few clients come back there is almost one for each row, so it is small.
struct SlicePart : BasicActivity<uint8_t> {
  static constexpr uint8_t kMaxRequests = UINT8_MAX / 3;

  uint32_t first_row = 0;  // among the rows of its day
};

}  // namespace logsmelt::query
