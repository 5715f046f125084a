#include "runtime/metrics/batch_metrics.h"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "core/environment.h"
#include "engine/mask/masker.h"

namespace logsmelt::runtime {
namespace {

const Schema& batches_schema() {
  static const Schema kSchema{.table = "batches",
                              .fields = {{.name = "ts", .type = Type::timestamp},
                                         {.name = "worker"},
                                         {.name = "source"},
                                         {.name = "read", .type = Type::int64},
                                         {.name = "kept", .type = Type::int64},
                                         {.name = "filtered", .type = Type::int64},
                                         {.name = "rejected", .type = Type::int64},
                                         {.name = "milliseconds", .type = Type::int64},
                                         {.name = "lag", .type = Type::int64}}};
  return kSchema;
}

const Schema& links_schema() {
  static const Schema kSchema{.table = "links",
                              .fields = {{.name = "ts", .type = Type::timestamp},
                                         {.name = "server_addr"},
                                         {.name = "requests", .type = Type::int64},
                                         {.name = "connections_active", .type = Type::int64}}};
  return kSchema;
}

void add_row(Batch& batch, const auto&... values) {
  const Row row = batch.add_row(0);
  size_t index = 0;
  const auto set = [&]<typename Value>(const Value& value) {
    Column& column = batch[index++];
    if constexpr (std::is_integral_v<Value>) {
      column.integers[row] = static_cast<int64_t>(value);
    } else {
      column.codes[row] = column.dictionary->add(value);
    }
  };
  (set(values), ...);
}

}  // namespace

const std::string& worker_name() {
  static const std::string kName = fmt::format("{}:{}", machine_name(), getpid());
  return kName;
}

void BatchMetrics::mask(const engine::mask::MaskRules& rules) {
  engine::mask::Masker masker(rules);
  source = masker.masked(source, Content::general);
  for (const auto& [server, link] : std::exchange(ledger.links, {})) {
    ledger.add_link(masker.masked(server, Content::general), link);
  }
}

std::vector<Batch> BatchMetrics::rows() const {
  std::vector<Batch> tables;
  if (ledger.read() == 0) return tables;
  add_row(tables.emplace_back(batches_schema()), ended, worker_name(), source, ledger.read(), ledger.kept,
          ledger.filtered(), ledger.rejected(), took, lag.value_or(kNullInteger));
  if (!ledger.links.empty()) tables.emplace_back(links_schema());
  for (const auto& [server, link] : ledger.links) {
    add_row(tables.back(), ended, server, link.requests, link.connections.value_or(kNullInteger));
  }
  return tables;
}

}  // namespace logsmelt::runtime
