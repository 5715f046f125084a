#include "detect/scoring/request_reader.h"

#include <algorithm>

#include "core/unicode.h"
#include "engine/steps/networks/network.h"

namespace logsmelt::detect {
namespace {

constexpr size_t kMaxPathSize = 200;

// Hashes the texts of the columns together. Returns 0 if all are missing.
uint32_t hash_columns(const Batch& batch, std::span<const size_t> columns, Row row) {
  uint64_t hash = 0;
  for (const size_t column : columns) {
    const std::string_view text = batch[column].text(row);
    hash = (hash * 31) + (text.empty() ? 0 : hash_of(text));
  }
  return hash == 0 ? 0 : std::clamp(static_cast<uint32_t>(hash), 1U, UINT32_MAX - 1);
}

uint64_t host_of(std::string_view client_ip) {
  return static_cast<uint64_t>(Address::parse(client_ip).value_or(Address(0)).bits());
}

}  // namespace

RequestReader::RequestReader(const Policy& policy, const Schema& rows)
    : policy_(policy),
      client_ip_(rows.index_of("client_ip")),
      user_agent_(rows.index_of("user_agent")),
      path_(rows.index_of("path")),
      method_(rows.index_of("method")),
      status_(rows.index_of("status")),
      referer_(rows.index_of("referer")),
      critical_(policy.critical, rows),
      exempt_(policy.exempt, rows),
      selector_(policy, rows, Selector::Mode::exact),
      resources_(policy, rows),
      any_crawler_(AllowedCrawler::any_of(policy.allowed_crawlers)) {
  for (const Selection& selection : policy.selections) act_flows_ |= selection.acts != 0 ? selection.bit : 0;
  for (const std::string& name : policy.route) route_.push_back(rows.index_of(name));
  for (const std::string& name : policy.session) session_.push_back(rows.index_of(name));
}

uint64_t RequestReader::client_of(std::string_view client_ip) const {
  const auto address = Address::parse(client_ip);
  const auto client = address && !policy_.allows(*address) ? Client::of(*address) : std::nullopt;
  return client ? std::min(client->bits(), kSkipped) : kSkipped;
}

RequestReader::Claim RequestReader::claim_of(std::string_view agent) const {
  if (any_crawler_ && !any_crawler_->is_named_in(agent)) return Claim::none;
  const auto named = std::ranges::find_if(
      policy_.allowed_crawlers, [&](const AllowedCrawler& crawler) { return crawler.is_named_in(agent); });
  if (named == policy_.allowed_crawlers.end()) return Claim::none;
  return named->ranges ? Claim::impostor : Claim::trusted;
}

// A private address is often a proxy in front of the server, which one act must not get banned.
FlowBits RequestReader::flows_for(Address address, FlowBits selected) const {
  if ((selected & act_flows_) == 0) return selected;
  const engine::steps::Network network = engine::steps::network_of(address);
  const bool is_private = network.use == engine::steps::Network::Use::proxy && network.number.empty();
  return is_private ? selected & ~act_flows_ : selected;
}

std::span<Request> RequestReader::read(const Batch& batch) {
  const std::span<const engine::steps::RuleList::Index> critical = critical_.match(batch);
  const std::span<const engine::steps::RuleList::Index> exempt = exempt_.match(batch);
  const std::span<const FlowBits> selected = selector_.select(batch);
  const std::span<const Resource> resources = resources_.read(batch);
  const Column& paths = batch[path_];
  const Column& agents = batch[user_agent_];
  const Code post = batch[method_].dictionary->add("POST");
  browsers_.follow(*agents.dictionary);
  claims_.follow(*agents.dictionary);
  agent_hashes_.follow(*agents.dictionary);
  path_hashes_.follow(*paths.dictionary);
  path_hashes_.prefetch(paths.codes);
  const auto cached_hash = [&](Memo<uint32_t>& hashes, const size_t& column, Row row) {
    return hashes.get(batch[column].codes[row], [&] { return hash_columns(batch, {&column, 1}, row); });
  };
  requests_.resize(batch.rows());
  Request* next = requests_.data();
  const Column& clients = batch[client_ip_];
  clients_.follow(*clients.dictionary);
  clients_.prefetch(clients.codes);
  for (Row row = 0; row < batch.rows(); ++row) {
    const Client client(clients_.get(clients.codes[row], [&] { return client_of(clients.text(row)); }));
    const bool is_denied = (selected[row] & policy_.denied_bit) != 0;
    if (client.bits() == kSkipped || (exempt[row] != policy_.exempt.size() && !is_denied)) continue;
    const Claim claim = claims_.get(agents.codes[row], [&] { return claim_of(agents.text(row)); });
    if (claim == Claim::trusted && !is_denied) continue;

    const Code method = batch[method_].codes[row];
    const int64_t status = batch[status_].integers[row];
    // A scraper takes an API's answers as it takes pages, so both count as pages here.
    const bool is_page = resources[row] == Resource::page || resources[row] == Resource::call;
    const bool is_browser = browsers_.get(agents.codes[row], [&] {
      return static_cast<int8_t>(agents.text(row).starts_with("Mozilla/"));
    }) == 1;
    const uint64_t host = client.is_v4() ? client.bits() : host_of(clients.text(row));
    const FlowBits matched = selected[row] == 0 ? 0 : flows_for(client.address(host), selected[row]);
    std::string_view path = matched != 0 ? paths.text(row) : std::string_view();
    if (path.size() > kMaxPathSize) path = path.substr(0, character_start(path, kMaxPathSize));
    // Built in its place, because a copy would stall on the stores of its small fields.
    new (next++) Request{.client = client,
                         .time = batch[0].integers[row],
                         .host = host,
                         .agent = cached_hash(agent_hashes_, user_agent_, row),
                         .path = cached_hash(path_hashes_, path_, row),
                         .route = route_.empty() ? 0 : hash_columns(batch, route_, row),
                         .session = session_.empty() ? 0 : hash_columns(batch, session_, row),
                         .matched = matched,
                         .is_page = is_page,
                         .is_call = resources[row] == Resource::call,
                         .is_asset = resources[row] == Resource::asset,
                         .is_post = method == post,
                         .is_critical = critical[row] != policy_.critical.size(),
                         .is_not_found = status == 404,
                         .is_redirected = status == 302 || status == 303,
                         .has_referer = batch[referer_].codes[row] != kNullCode,
                         .is_impostor = claim == Claim::impostor,
                         .is_browser = is_browser,
                         .path_size = static_cast<uint8_t>(path.size()),
                         .path_text = path.data()};
  }
  return {requests_.data(), next};
}

}  // namespace logsmelt::detect
