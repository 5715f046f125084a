#include "engine/parse/named_networks.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "engine/parse/embedded.h"

namespace logsmelt::engine::parse {
namespace {

struct NamedNetwork {
  std::string_view name;
  std::vector<AddressRange> ranges{};
  AddressSet addresses{};
};

std::vector<NamedNetwork> read_named_networks() {
  std::vector<NamedNetwork> networks;
  for (const std::string_view line : split(embedded::proxies(), '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      networks.push_back({.name = line.substr(1, line.size() - 2)});
      continue;
    }
    for (const std::string_view word : split(line, ' ')) {
      const auto range = AddressRange::parse_cidr(word);
      ensure(range.has_value() && !networks.empty());
      if (range) networks.back().ranges.push_back(*range);
    }
  }
  for (NamedNetwork& network : networks) network.addresses = AddressSet(network.ranges);
  return networks;
}

const std::vector<NamedNetwork>& named_networks() {
  static const std::vector<NamedNetwork> kNetworks = read_named_networks();
  return kNetworks;
}

}  // namespace

std::vector<std::string> network_names() {
  std::vector<std::string> names;
  names.reserve(named_networks().size());
  for (const NamedNetwork& network : named_networks()) names.emplace_back(network.name);
  return names;
}

std::span<const AddressRange> network_named(std::string_view name) {
  const auto found = std::ranges::find(named_networks(), name, &NamedNetwork::name);
  if (found == named_networks().end()) return {};
  return found->ranges;
}

std::string_view network_of(Address address) {
  for (const NamedNetwork& network : named_networks()) {
    if (network.addresses.contains(address)) return network.name;
  }
  return {};
}

}  // namespace logsmelt::engine::parse
