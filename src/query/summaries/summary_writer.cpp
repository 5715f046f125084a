#include "query/summaries/summary_writer.h"

#include <algorithm>

#include "core/bytes.h"
#include "query/site/routes.h"
#include "query/time_range.h"
#include "query/visits/hashes.h"
#include "query/visits/signs.h"

namespace logsmelt::query {
namespace {

constexpr uint32_t kNullNumberKey = uint32_t{1} << 31;

// The words that follow the keys in a packed row.
enum PackedWord : uint8_t { kMarkWord, kVisitWord, kQuarterWord, kExtraWords };
// The columns that follow the keys.
enum SummaryColumn : uint8_t {
  kOutIsPage,
  kOutIsCrawler,
  kOutIsProxied,
  kOutKind,
  kOutReason,
  kOutWeight,
  kOutBytes,
  kOutTs,
  kOutVisitor,
  kOutIpv4,
  kOutOtherIp
};

Schema summary_schema(const Summary& summary, std::vector<Field> fields) {
  fields.insert(fields.end(), {{.name = "is_page", .type = Type::boolean},
                               {.name = "is_crawler", .type = Type::boolean},
                               {.name = "_is_proxied", .type = Type::boolean},
                               {.name = "_kind"},
                               {.name = "_reason"},
                               {.name = "_weight", .type = Type::int64},
                               {.name = "bytes", .type = Type::int64},
                               {.name = "ts", .type = Type::timestamp}});
  if (summary.has_clients) {
    fields.insert(fields.end(), {{.name = "_visitor", .type = Type::int64},
                                 {.name = "_ipv4", .type = Type::int64},
                                 {.name = "_other_ip"}});
  }
  return {.table = std::string(summary.name), .fields = std::move(fields)};
}

}  // namespace

Schema SummaryWriter::columns_for(std::span<const Summary> summaries, const Schema& hits) {
  Schema columns{.table = {},
                 .fields = {{.name = "ts", .type = Type::timestamp},
                            {.name = "bytes", .type = Type::int64},
                            {.name = "status", .type = Type::int32}}};
  for (const Summary& summary : summaries) {
    for (Field& key : summary.keys(hits)) {
      if (!columns.find(key.name)) columns.fields.push_back(std::move(key));
    }
  }
  return columns;
}

SummaryWriter::SummaryWriter(const Summary& summary, const Schema& hits, const Path& file, size_t memory,
                             bool folds_ids)
    : summary_(summary),
      keys_(summary.keys(hits)),
      width_(keys_.size() + kExtraWords),
      memory_(memory),
      folds_ids_(folds_ids && summary.only_routes),
      schema_(summary_schema(summary, keys_)),
      table_(file, schema_),
      sums_(1) {
  for (const Field& field : schema_.fields) {
    out_.push_back({.type = field.type, .dictionary = std::make_shared<Dictionary>()});
  }
  // A code is then 1 more than the index.
  for (const std::string_view kind : kKindNames) out_[keys_.size() + kOutKind].dictionary->add(kind);
  for (const Sign& sign : all_signs()) out_[keys_.size() + kOutReason].dictionary->add(sign.words);
}

void SummaryWriter::pack_column(const Column& column, size_t key) {
  const auto pack = [&, word = packed_.data() + key, width = width_](auto value_of) {
    for (size_t index = 0; index < selected_.size(); ++index) {
      word[index * width] = value_of(selected_[index]);
    }
  };
  if (column.type != Type::text) {
    pack([&](Row row) {
      return column.integers[row] == kNullInteger ? kNullNumberKey
                                                  : static_cast<uint32_t>(column.integers[row]);
    });
  } else if (folds_ids_ && keys_[key].name == "path") {
    out_[key].dictionary = shapes_;
    shape_of_path_.follow(*column.dictionary);
    std::string shape;
    pack([&](Row row) {
      return shape_of_path_.get(column.codes[row], [&] {
        shape.clear();
        Routes::fold_ids(column.text(row), shape);
        return shapes_->add(shape);
      });
    });
  } else {
    out_[key].dictionary = column.dictionary;
    pack([&](Row row) { return column.codes[row]; });
  }
}

void SummaryWriter::pack_keys(const JudgedDay::Rows& rows) {
  const Batch& batch = rows.batch;
  packed_.resize(selected_.size() * width_);
  for (size_t key = 0; key < keys_.size(); ++key) {
    pack_column(batch[batch.schema().index_of(keys_[key].name)], key);
  }
  texts_.resize(selected_.size());
  for (size_t index = 0; index < selected_.size(); ++index) {
    const Row row = selected_[index];
    const std::span<uint32_t> packed = std::span(packed_).subspan(index * width_, width_);
    const std::span<uint32_t> extra = packed.last(kExtraWords);
    const bool is_named_bot = (rows.marks[row] & mark::kReason) == kNamedBotSign;
    extra[kMarkWord] = rows.marks[row];
    extra[kVisitWord] = summary_.has_clients && !is_named_bot ? rows.visits[row] : 0;
    extra[kQuarterWord] =
        summary_.has_quarters
            ? static_cast<uint32_t>(round_down(batch[0].integers[row], kQuarterHour) / kQuarterHour)
            : 0;
    texts_[index] = bytes_in(packed);
  }
}

void SummaryWriter::add(const JudgedDay::Rows& rows) {
  const Batch& batch = rows.batch;
  selected_.clear();
  const std::span<const int64_t> statuses = batch[batch.schema().index_of("status")].integers;
  const auto is_selected = [&](Row row) {
    if (summary_.rows == Summary::Rows::pages) return (rows.marks[row] & mark::kPage) != 0;
    return summary_.rows == Summary::Rows::all || statuses[row] == 404 || statuses[row] == 410;
  };
  for (Row row = 0; row < batch.rows(); ++row) {
    if (is_selected(row)) selected_.push_back(row);
  }
  pack_keys(rows);
  codes_.resize(selected_.size());
  groups_.add_all(texts_, codes_);
  sums_.resize(groups_.size());
  for (size_t index = 0; index < selected_.size(); ++index) {
    const int64_t bytes = batch[1].integers[selected_[index]];
    Sums& sums = sums_[codes_[index]];
    ++sums.rows;
    // A sum that no number can hold stays at the highest.
    if (bytes != kNullInteger && __builtin_add_overflow(sums.bytes, bytes, &sums.bytes)) {
      sums.bytes = INT64_MAX;
    }
    sums.latest = std::max(sums.latest, batch[0].integers[selected_[index]]);
  }
  if (groups_.memory() + bytes_of(sums_) + shapes_->memory() > memory_) flush();
}

void SummaryWriter::add_client_columns(std::span<Column> columns, Mark mark) {
  const auto last_text = [&](std::string_view name) {
    const Column& column = out_[schema_.index_of(name)];
    return std::pair(column.codes.back(), (*column.dictionary)[column.codes.back()]);
  };
  const auto [ip_code, ip] = last_text("client_ip");
  const bool is_page = (mark & mark::kPage) != 0;
  columns[kOutVisitor].integers.push_back(is_page ? visitor_id(ip, last_text("user_agent").second)
                                                  : kNullInteger);
  const auto address = ipv4_number(ip);
  columns[kOutIpv4].integers.push_back(address.value_or(kNullInteger));
  columns[kOutOtherIp].codes.push_back(address ? kNullCode : ip_code);
}

void SummaryWriter::unpack_group(Code group) {
  const char* packed = groups_[group].data();
  const auto word = [&](size_t index) { return load<uint32_t>(packed + (index * sizeof(uint32_t))); };
  for (size_t key = 0; key < keys_.size(); ++key) {
    if (keys_[key].type == Type::text) {
      out_[key].codes.push_back(word(key));
    } else {
      out_[key].integers.push_back(word(key) == kNullNumberKey ? kNullInteger
                                                               : static_cast<int32_t>(word(key)));
    }
  }
  const auto mark = static_cast<Mark>(word(keys_.size() + kMarkWord));
  const std::span<Column> columns = std::span(out_).subspan(keys_.size());
  columns[kOutIsPage].integers.push_back((mark & mark::kPage) != 0 ? 1 : 0);
  columns[kOutIsCrawler].integers.push_back((mark & mark::kCrawler) != 0 ? 1 : 0);
  columns[kOutIsProxied].integers.push_back((mark & mark::kProxied) != 0 ? 1 : 0);
  columns[kOutKind].codes.push_back(1U + std::to_underlying(mark::kind_in(mark)));
  columns[kOutReason].codes.push_back(1U + (mark & mark::kReason));
  columns[kOutWeight].integers.push_back(sums_[group].rows);
  columns[kOutBytes].integers.push_back(sums_[group].bytes);
  columns[kOutTs].integers.push_back(sums_[group].latest);
  if (summary_.has_clients) add_client_columns(columns, mark);
}

void SummaryWriter::flush() {
  constexpr size_t kRowGroup = 65536;
  if (summary_.has_clients) {
    out_[keys_.size() + kOutOtherIp].dictionary = out_[schema_.index_of("client_ip")].dictionary;
  }
  for (size_t first = 1; first < groups_.size(); first += kRowGroup) {
    const size_t count = std::min(kRowGroup, groups_.size() - first);
    for (size_t group = first; group < first + count; ++group) unpack_group(static_cast<Code>(group));
    table_.write(out_, count);
    for (Column& column : out_) column.resize(0);
  }
  groups_.clear();
  sums_.assign(1, {});
  shapes_->clear();
  shape_of_path_ = Memo<Code>(kUnknownCode);
}

}  // namespace logsmelt::query
