#include "query/visits/pieces.h"

#include <re2/re2.h>

#include <array>
#include <tuple>

#include "core/text.h"
#include "engine/steps/networks/network.h"
#include "query/site/sources.h"
#include "query/visits/hash_tables.h"

namespace logsmelt::query {
namespace {

constexpr auto kPlaceColumns = std::to_array({"country_code", "country", "province", "city", "isp"});

// The columns that are read. Those of the place follow.
enum PieceInput : uint8_t { kInTs, kInClientIp, kInAgent, kInHost, kInPath, kInQuery, kInReferer, kInPlace };

// A request that may be the first or the last. `rank` orders them, apart from their texts.
struct Endpoint {
  struct Rank {
    bool page_order;
    Millis time;
    bool is_linked;

    auto operator<=>(const Rank&) const = default;
  };

  Rank rank;
  Code path;
  Code host;
  Code referer;
};

struct Piece {
  uint32_t visit = 0;
  uint32_t requests = 0;
  uint32_t pageviews = 0;
  Code client_ip = kNullCode;
  Code user_agent = kNullCode;
  Millis ended = INT64_MIN;
  Endpoint entry{};
  Endpoint exit{};
  Millis tagged_time = kNullInteger;
  Code tagged_query = kNullCode;
  Code last_referer = kNullCode;
  int64_t last_referer_rank = INT64_MIN;
  std::array<Code, kPlaceColumns.size()> place{};
};

// As in SQL, NULL comes last.
std::strong_ordering compare_codes(const Dictionary& dictionary, Code a, Code b) {
  if (a == b) return std::strong_ordering::equal;
  if (a == kNullCode || b == kNullCode) return b <=> a;
  return dictionary[a] <=> dictionary[b];
}

// Requests of one instant are ordered by their texts, because the lake does not keep the order of rows.
std::strong_ordering compare_endpoints(const Batch& batch, const Endpoint& a, const Endpoint& b) {
  auto order = a.rank <=> b.rank;
  if (order == 0) order = compare_codes(*batch[kInPath].dictionary, a.path, b.path);
  if (order == 0) order = compare_codes(*batch[kInHost].dictionary, a.host, b.host);
  return order == 0 ? compare_codes(*batch[kInReferer].dictionary, a.referer, b.referer) : order;
}

class PieceFinder {
 public:
  PieceFinder(const JudgedDay& day, size_t memory, const WriteRows& write)
      : day_(day), max_open_(memory / (2 * sizeof(Piece))), write_(write), tagged_(tagged_query_pattern()) {
    for (const Field& field : piece_schema().fields) out_.push_back({.type = field.type});
  }

  void add(const JudgedDay::Rows& rows) {
    batch_ = &rows.batch;
    for (Row row = 0; row < rows.batch.rows(); ++row) {
      constexpr Row kAhead = 8;
      if (row + kAhead < rows.batch.rows()) __builtin_prefetch(&day_.visit(rows.visits[row + kAhead]));
      const uint32_t visit = rows.visits[row];
      const bool is_page = (rows.marks[row] & mark::kPage) != 0;
      if (day_.visit(visit).requests == 1) {
        Piece piece{.visit = visit};
        add(row, is_page, piece);
        emit(piece);
        continue;
      }
      Piece& piece = open_.try_emplace(visit, Piece{.visit = visit}).first->second;
      add(row, is_page, piece);
      if (piece.requests < day_.visit(visit).requests) continue;
      emit(piece);
      open_.erase(visit);
    }
    constexpr size_t kRowGroup = 32768;
    if (rows_ >= kRowGroup) write_rows();
    if (open_.size() + tags_->size() > max_open_) flush();
  }

  void flush() {
    for (const auto& [visit, piece] : open_) emit(piece);
    open_.clear();
    write_rows();
    tags_->clear();
  }

 private:
  void add(Row row, bool is_page, Piece& piece) {
    const Batch& batch = *batch_;
    const Millis time = batch[kInTs].integers[row];
    const Code referer = batch[kInReferer].codes[row];
    const Endpoint entry{.rank = {.page_order = !is_page, .time = time, .is_linked = referer != kNullCode},
                         .path = batch[kInPath].codes[row],
                         .host = batch[kInHost].codes[row],
                         .referer = referer};
    Endpoint exit = entry;
    exit.rank.page_order = is_page;
    if (piece.requests == 0 || compare_endpoints(batch, entry, piece.entry) < 0) piece.entry = entry;
    if (piece.requests == 0 || compare_endpoints(batch, exit, piece.exit) > 0) piece.exit = exit;
    ++piece.requests;
    piece.pageviews += is_page ? 1 : 0;
    piece.ended = std::max(piece.ended, time);
    piece.client_ip = batch[kInClientIp].codes[row];
    piece.user_agent = batch[kInAgent].codes[row];
    for (size_t index = 0; index < piece.place.size(); ++index) {
      const Column& column = batch[kInPlace + index];
      if (compare_codes(*column.dictionary, column.codes[row], piece.place[index]) < 0) {
        piece.place[index] = column.codes[row];
      }
    }
    // At one instant, an asset comes after its page.
    const int64_t rank = (time * 2) + (is_page ? 0 : 1);
    if (referer != kNullCode &&
        (rank > piece.last_referer_rank ||
         (rank == piece.last_referer_rank &&
          compare_codes(*batch[kInReferer].dictionary, referer, piece.last_referer) > 0))) {
      piece.last_referer = referer;
      piece.last_referer_rank = rank;
    }
    if (batch[kInQuery].codes[row] != kNullCode) add_query(time, batch[kInQuery].text(row), piece);
  }

  void add_query(Millis time, std::string_view query, Piece& piece) {
    if (piece.tagged_query != kNullCode &&
        std::tuple(time, query) >= std::tuple(piece.tagged_time, (*tags_)[piece.tagged_query])) {
      return;
    }
    if (!RE2::PartialMatch(query, tagged_)) return;
    piece.tagged_time = time;
    piece.tagged_query = tags_->add(query);
  }

  // In the order of piece_schema().
  void emit(const Piece& piece) {
    const Batch& batch = *batch_;
    const JudgedVisit& visit = day_.visit(piece.visit);
    const bool is_split = piece.requests < visit.requests;
    const bool is_first = !is_split || split_.insert(piece.visit).second;
    const auto address = Address::parse((*batch[kInClientIp].dictionary)[piece.client_ip]);
    const auto network = address ? engine::steps::network_of(*address) : engine::steps::Network{};

    auto column = out_.begin();
    const auto put = [&](int64_t number) { column++->integers.push_back(number); };
    const auto put_code = [&](const std::shared_ptr<Dictionary>& dictionary, Code code) {
      if (rows_ == 0) column->dictionary = dictionary;
      column++->codes.push_back(code);
    };
    const auto put_endpoint = [&](const Endpoint& endpoint) {
      put(int64_t{endpoint.rank.page_order});
      put(endpoint.rank.time);
      put(int64_t{endpoint.rank.is_linked});
      put_code(batch[kInPath].dictionary, endpoint.path);
    };
    put(day_.day);
    put_code(batch[kInClientIp].dictionary, piece.client_ip);
    put_code(batch[kInAgent].dictionary, piece.user_agent);
    put((day_.day * kMillisPerDay) + visit.first);
    put(piece.ended);
    put(piece.requests);
    put(piece.pageviews);
    put_endpoint(piece.entry);
    put_code(batch[kInHost].dictionary, piece.entry.host);
    put_code(batch[kInReferer].dictionary, piece.entry.referer);
    put_endpoint(piece.exit);
    put(piece.tagged_time);
    put_code(tags_, piece.tagged_query);
    put_code(batch[kInReferer].dictionary, piece.last_referer);
    put(parse_digits(network.number).value_or(kNullInteger));
    put_code(words_, words_->add(network.name));
    put_code(words_, words_->add(kKindNames[std::to_underlying(mark::kind_in(visit.mark))]));
    put(static_cast<int64_t>(visit.shown));
    put(int64_t{visit.is_bot});
    put(int64_t{visit.continues || !is_first});
    put(int64_t{visit.is_continued || is_split});
    for (size_t index = 0; index < piece.place.size(); ++index) {
      put_code(batch[kInPlace + index].dictionary, piece.place[index]);
    }
    ++rows_;
  }

  void write_rows() {
    if (rows_ > 0) write_(out_, std::exchange(rows_, 0));
    for (Column& column : out_) column.resize(0);
  }

  const JudgedDay& day_;
  size_t max_open_;
  const WriteRows& write_;
  RE2 tagged_;
  const Batch* batch_ = nullptr;  // the scan's, which has the dictionaries
  HashMap<Piece> open_;
  HashSet split_;  // the visits of which a piece has been written, but not the whole
  std::shared_ptr<Dictionary> tags_ = std::make_shared<Dictionary>();
  std::shared_ptr<Dictionary> words_ = std::make_shared<Dictionary>();
  std::vector<Column> out_;
  size_t rows_ = 0;
};

}  // namespace

const Schema& piece_schema() {
  static const Schema schema = [] {
    constexpr Type kNumber = Type::int64;
    constexpr Type kFlag = Type::boolean;
    Schema made{.table = "pieces", .fields = {}};
    const auto add = [&](Type type, std::initializer_list<const char*> names) {
      for (const char* name : names) made.fields.push_back({.name = name, .type = type});
    };
    add(kNumber, {"day_number"});
    add(Type::text, {"client_ip", "user_agent"});
    add(kNumber, {"started_ms", "ended_ms", "requests", "pageviews"});
    add(kFlag, {"entry_is_no_page"});
    add(kNumber, {"entry_ms"});
    add(kFlag, {"entry_is_linked"});
    add(Type::text, {"entry_path", "host", "referer"});
    add(kFlag, {"exit_is_page"});
    add(kNumber, {"exit_ms"});
    add(kFlag, {"exit_is_linked"});
    add(Type::text, {"exit_path"});
    add(kNumber, {"tagged_ms"});
    add(Type::text, {"tagged_query", "last_referer"});
    add(kNumber, {"asn"});
    add(Type::text, {"as_name", "kind"});
    add(kNumber, {"shown"});
    add(kFlag, {"is_bot", "continues", "is_continued"});
    for (const char* name : kPlaceColumns) add(Type::text, {name});
    return made;
  }();
  return schema;
}

void find_pieces(const JudgedDay& day, const Schema& hits, size_t memory, const WriteRows& write) {
  Schema columns{.table = {},
                 .fields = {{.name = "ts", .type = Type::timestamp},
                            {.name = "client_ip"},
                            {.name = "user_agent"},
                            {.name = "host"},
                            {.name = "path"},
                            {.name = "query", .repeats = false},
                            {.name = "referer"}}};
  for (const char* name : kPlaceColumns) {
    // A column without a name is in no file, so it is NULL.
    const auto stored = hits.find(name);
    columns.fields.push_back({.name = stored && hits.fields[*stored].type == Type::text ? name : ""});
  }
  PieceFinder finder(day, memory / 2, write);
  day.scan(
      std::move(columns), memory / 2, [&](const JudgedDay::Rows& rows) { finder.add(rows); },
      [&] { finder.flush(); });
}

}  // namespace logsmelt::query
