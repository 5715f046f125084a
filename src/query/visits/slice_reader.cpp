#include "query/visits/slice_reader.h"

#include <chrono>

#include "lake/parquet/column_scan.h"
#include "query/visits/text_facts.h"

namespace logsmelt::query {
namespace {

enum SliceColumn : uint8_t {
  kTs,
  kClientIp,
  kUserAgent,
  kHost,
  kMethod,
  kPath,
  kQuery,
  kReferer,
  kProtocol,
  kStatus,
  kIsBot,
  kIsPage
};

const Schema& slice_columns() {
  static const Schema schema{.table = {},
                             .fields = {{.name = "ts", .type = Type::timestamp},
                                        {.name = "client_ip"},
                                        {.name = "user_agent"},
                                        {.name = "host"},
                                        {.name = "method"},
                                        {.name = "path"},
                                        {.name = "query", .repeats = false},
                                        {.name = "referer"},
                                        {.name = "protocol"},
                                        {.name = "status", .type = Type::int32},
                                        {.name = "is_bot", .type = Type::boolean},
                                        {.name = "is_page", .type = Type::boolean}}};
  return schema;
}

// The facts of every value in a column's dictionary.
template <typename Facts>
class FactTable {
 public:
  void follow(const Column& column, auto compute) {
    const Dictionary& dictionary = *column.dictionary;
    if (std::exchange(epoch_, dictionary.epoch()) != epoch_) facts_.clear();
    while (facts_.size() < dictionary.size()) {
      facts_.push_back(compute(dictionary[static_cast<Code>(facts_.size())]));
    }
    // In a loop of their own, the cache misses overlap.
    rows_.resize(column.codes.size());
    std::ranges::transform(column.codes, rows_.begin(),
                           [facts = facts_.data()](Code code) { return facts[code]; });
  }
  const Facts& operator[](Row row) const { return rows_[row]; }

 private:
  Buffer<Facts> facts_;
  uint64_t epoch_ = 0;
  Buffer<Facts> rows_;
};

struct LoggedRequest {
  Offset time;
  int64_t status;  // kNullInteger is below every status, so it counts as served
  bool is_bot;
  bool is_page;
  const MethodFacts& method;
  const PathFacts& path;
  const RefererFacts* referer;  // null if there is none
  uint64_t target;              // like that of a referer
};

uint64_t path_bit(uint64_t hash) {
  return uint64_t{1} << (static_cast<uint32_t>(hash) % 63);
}

void count_if(bool holds, uint8_t& count) {
  count += static_cast<uint8_t>(holds);
}

Entry entry_of(const LoggedRequest& request, bool is_from_itself) {
  if (request.referer == nullptr) return request.path.is_front ? Entry::bare_front : Entry::bare;
  if (request.referer->is_address) return Entry::from_address;
  static const uint64_t front = pair_hash(text_hash("/"), 0);
  return is_from_itself && request.target != front ? Entry::from_itself : Entry::from_link;
}

void add_probe(const LoggedRequest& request, bool is_beacon, bool is_from_itself, SlicePart& part) {
  const int64_t status = request.status;
  const bool is_linked = request.referer != nullptr;
  // Many sites answer every path with 200, but a served file that has a link to it is in a code browser.
  if (status < 400 && is_linked) return;
  count_if(request.path.is_secret, part.secrets);
  const bool is_missing =
      status >= 300 && status <= 499 && status != 302 && status != 303 && status != 304 && status != 401;
  count_if(request.path.is_console && is_missing && !request.is_page && !is_beacon &&
               (!is_linked || is_from_itself || request.method.is_post),
           part.consoles);
}

void add_post(const LoggedRequest& request, bool is_call, bool is_from_itself, SlicePart& part) {
  const PathFacts& path = request.path;
  const bool is_submit = path.is_login || path.is_form;
  count_if(is_submit && (request.status == 302 || request.status == 303), part.accepted);
  if (is_call) return;
  count_if(path.is_login && !path.is_xmlrpc, part.logins);
  count_if(path.is_form && !path.is_login, part.forms);
  if (is_submit || is_from_itself) part.first_submit = std::min(part.first_submit, request.time);
}

void add_act(const LoggedRequest& request, SlicePart& part) {
  const PathFacts& path = request.path;
  const int64_t status = request.status;
  const bool is_linked = request.referer != nullptr;
  const bool is_from_itself = is_linked && request.referer->target == request.target;
  const bool is_beacon = path.is_beacon && !request.is_page && is_linked;
  const bool is_call = path.is_call && !request.is_page;
  if (path.is_secret || path.is_console) add_probe(request, is_beacon, is_from_itself, part);
  if (request.method.is_post) add_post(request, is_call, is_from_itself, part);
  if (is_beacon) part.traits |= trait::kBeacon;
  if (is_call) {
    if (is_linked && status < 400) part.traits |= trait::kCall;
    return;
  }
  part.entry =
      std::min(part.entry, (request.time * 8) + std::to_underlying(entry_of(request, is_from_itself)));
  const uint64_t act = pair_hash(request.method.hash, path.hash);
  part.acts |= path_bit(act) | path_bit(act >> 32);
  count_if(request.method.is_post && !is_beacon, part.posts);
  count_if(!is_beacon && (status == 400 || (status >= 403 && status <= 405)), part.refused);
  if (!request.is_page) return;
  count_if(path.is_login || path.is_form, part.form_pages);
  if (is_linked && !is_from_itself && request.referer->target != 0) {
    part.left_by_link |= path_bit(request.referer->target);
  }
}

void add_request(const LoggedRequest& request, SlicePart& part) {
  const PathFacts& path = request.path;
  part.first = std::min(part.first, request.time);
  part.last = std::max(part.last, request.time);
  ++part.requests;
  count_if((request.status < 300 || request.status == 304) && !request.method.is_head, part.served);
  count_if(request.method.is_post && path.is_xmlrpc, part.logins);
  if (path.is_robots) part.traits |= trait::kReadsRobots;
  if (request.is_page) {
    ++part.pages;
    part.viewed |= path_bit(request.target);
    if (request.status == 304) part.traits |= trait::kCachedPage;
  }
  if (request.is_bot) {
    if (path.is_secret || path.is_console) add_probe(request, false, false, part);
  } else if (path.is_icon) {
    part.traits |= trait::kIcon;
  } else if (path.is_asset) {
    const uint8_t points = request.referer == nullptr ? 1 : 3;
    if (request.status < 400) part.asset_points += points;
  } else if (path.hash != 0) {
    add_act(request, part);
  }
}

double year_of(Day day) {
  const std::chrono::sys_days date{std::chrono::days(day)};
  const std::chrono::year year = std::chrono::year_month_day(date).year();
  return int{year} + (static_cast<double>((date - std::chrono::sys_days(year / 1 / 0)).count()) / 366);
}

}  // namespace

struct SliceReader::State {
  static constexpr size_t kMaxParts = 16384;
  // A client's requests come in bursts, so few slots are enough, and these stay in the CPU's cache.
  static constexpr int kSlotBits = 12;

  struct Slot {
    uint16_t part = 0;
    uint16_t tag = 0;  // some bits of the client, which save reading the part of another
  };

  State(const VisitMethod& method, size_t memory)
      : gap(method.gap), scan(slice_columns(), memory), path_reader(method) {}

  void follow(const Batch& batch) {
    addresses.follow(batch[kClientIp], AddressFacts::of);
    agents.follow(batch[kUserAgent], AgentFacts::of);
    hosts.follow(batch[kHost], HostFacts::of);
    methods.follow(batch[kMethod], MethodFacts::of);
    paths.follow(batch[kPath], [&](std::string_view path) { return path_reader.read(path); });
    referers.follow(batch[kReferer], RefererFacts::of);
  }

  // A slot holds the newest part of one of the clients that share it. Any other request starts a new part.
  SlicePart& part_for(Row row, Offset time, uint32_t day_row, bool is_bot) {
    const AddressFacts& address = addresses[row];
    const AgentFacts& agent = agents[row];
    const uint64_t client = pair_hash(address.hash, agent.hash);
    Slot& slot = slots[(client * (seed | 1)) >> (64 - kSlotBits)];
    if (!period.holds(time)) {
      const Millis from = round_down(origin + time, gap) - origin;
      period = {.from = from, .until = from + gap};
    }
    if (slot.tag == static_cast<uint16_t>(client) && slot.part < parts.size()) {
      SlicePart& part = parts[slot.part];
      if (part.client == client && period.holds(part.first) && part.requests < SlicePart::kMaxRequests) {
        return part;
      }
    }
    slot = {.part = static_cast<uint16_t>(parts.size()), .tag = static_cast<uint16_t>(client)};
    SlicePart& part = parts.emplace_back();
    part.client = client;
    part.address = address.address;
    part.agent = static_cast<uint32_t>(agent.hash);
    part.interface = static_cast<uint32_t>(address.hash);
    part.asn = address.asn;
    part.traits = address.traits | (agent.is_browser && !is_bot ? trait::kBrowser : 0);
    part.agent_age = is_bot ? 0 : agent.age_in(year);
    part.first_row = day_row;
    return part;
  }

  void add(const Batch& batch, uint32_t first_row, const Target& target) {
    // A day in any zone lies within these, and an Offset then has room for a shift by one day.
    constexpr Millis kEarliest = Millis{-15} * 3'600'000;
    constexpr Millis kLatest = Millis{38} * 3'600'000;
    const Code old_protocol = batch[kProtocol].dictionary->add("HTTP/1.0");
    follow(batch);
    for (Row row = 0; row < batch.rows(); ++row) {
      const Millis instant = batch[kTs].integers[row];
      const int64_t status = batch[kStatus].integers[row];
      const PathFacts& path = paths[row];
      const LoggedRequest request{
          .time = static_cast<Offset>(std::clamp(instant, origin + kEarliest, origin + kLatest) - origin),
          .status = status,
          .is_bot = batch[kIsBot].integers[row] == 1,
          .is_page = batch[kIsPage].integers[row] == 1 && path.may_be_page && status != 204 &&
                     status != kNullInteger,
          .method = methods[row],
          .path = path,
          .referer = batch[kReferer].codes[row] == kNullCode ? nullptr : &referers[row],
          .target = pair_hash(path.hash, text_hash(batch[kQuery].text(row)))};
      SlicePart& part = part_for(row, request.time, first_row + row, request.is_bot);
      add_request(request, part);
      part.site = std::min(part.site, hosts[row].site);
      part.traits |= hosts[row].traits | (request.is_bot ? trait::kBot : 0);
      count_if(batch[kProtocol].codes[row] == old_protocol, part.old_protocol);
      if (target.flagged == nullptr) continue;
      const bool is_crawler = target.flagged->overlaps(part.address, {.from = instant, .until = instant + 1});
      target.first_rows[first_row + row] = part.first_row;
      target.marks[first_row + row] =
          static_cast<Mark>((request.is_page ? mark::kPage : 0) | (is_crawler ? mark::kCrawler : 0));
    }
  }

  void flush(SliceStore& store) {
    if (!parts.empty()) store.add(parts);
    parts.clear();
  }

  Millis gap;
  lake::ColumnScan scan;
  PathReader path_reader;
  FactTable<AddressFacts> addresses;
  FactTable<AgentFacts> agents;
  FactTable<HostFacts> hosts;
  FactTable<MethodFacts> methods;
  FactTable<PathFacts> paths;
  FactTable<RefererFacts> referers;

  Millis origin = 0;
  double year = 0;
  TimeSpan period;  // of the last row, in offsets
  uint64_t seed = SeededHash().seed;
  std::vector<Slot> slots = std::vector<Slot>(size_t{1} << kSlotBits);
  std::vector<SlicePart> parts;
};

SliceReader::SliceReader(const VisitMethod& method, size_t memory)
    : state_(std::make_unique<State>(method, memory)) {}

SliceReader::~SliceReader() = default;

void SliceReader::read(const Path& file, int group, uint32_t first_row, const Target& target) {
  State& state = *state_;
  state.origin = target.day * kMillisPerDay;
  state.year = year_of(target.day);
  state.period = {};
  state.parts.clear();
  state.scan.read_group(file, group, [&](const Batch& batch) {
    state.add(batch, first_row, target);
    first_row += static_cast<uint32_t>(batch.rows());
    if (state.parts.size() >= State::kMaxParts) state.flush(target.store);
  });
  state.flush(target.store);
}

}  // namespace logsmelt::query
