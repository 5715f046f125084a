#include "outputs/kafka/output.h"

#include <fmt/format.h>

#include <deque>
#include <utility>

#include "core/address.h"
#include "core/sequencer.h"
#include "net/kafka/settings.h"
#include "net/kafka/topic_reader.h"
#include "outputs/kafka/route.h"
#include "render/row_text.h"
#include "runtime/retry_policy.h"
#include "runtime/source.h"

namespace logsmelt::outputs {
namespace {

using Delivery = net::kafka::Settings::Delivery;

// Holds one worker's messages for one [[sink]] until it is that worker's turn to send.
class MessageQueue {
 public:
  MessageQueue(const Route& route, const Schema& schema)
      : route_(route), matcher_(route.rule, schema), json_(schema) {}

  void add(std::span<const Batch> tables) {
    const Batch& batch = tables[route_.table];
    if (batch.rows() == 0) return;
    const std::span<const engine::steps::RuleList::Index> matched = matcher_.match(batch);
    if (route_.message) route_.message->prefetch(batch);
    for (Row row = 0; row < batch.rows(); ++row) {
      if (matched[row] == route_.rule.size()) continue;
      if (route_.key) append_key(batch[*route_.key].text(row));
      const size_t key_end = text_.size();
      append_value(batch, row);
      ends_.emplace_back(key_end, text_.size());
    }
  }

  void send(net::kafka::Producer& producer, Ledger::Counts& sent) {
    const std::string_view text = text_;
    size_t begin = 0;
    for (const auto& [key_end, end] : ends_) {
      const std::string_view key = text.substr(begin, key_end - begin);
      producer.send(route_.topic, key.empty() ? std::nullopt : std::optional(key),
                    text.substr(key_end, end - key_end));
      begin = end;
    }
    sent["kafka:" + route_.topic] += ends_.size();
    text_.clear();
    ends_.clear();
  }

 private:
  void append_key(std::string_view key) {
    if (!route_.key_is_block) {
      text_ += key;
    } else if (const auto address = Address::parse(key)) {
      text_ += address->prefix(address->is_v4() ? 16 : 32).to_string();
    }
  }

  void append_value(const Batch& batch, Row row) {
    if (route_.message) {
      route_.message->append(batch, row, text_);
    } else if (route_.value) {
      text_ += batch[*route_.value].text(row);
    } else {
      json_.append(batch, row, text_);
    }
  }

  const Route& route_;
  engine::steps::RuleList::Matcher matcher_;
  render::JsonRow json_;
  std::string text_;
  std::vector<std::pair<size_t, size_t>> ends_;  // of each key, and of the value after it
};

class KafkaOutput final : public runtime::Output {
 public:
  explicit KafkaOutput(const runtime::OutputContext& context)
      : run_(context.run),
        config_(context.config),
        routes_(compile_routes(config_)),
        input_(dynamic_cast<net::kafka::TopicReader*>(&context.source)) {
    const auto settings = net::kafka::Settings::of(config_.settings);
    const net::kafka::Connection connection{
        .brokers =
            settings.brokers.empty() && input_ != nullptr ? input_->address().brokers : settings.brokers,
        .properties = settings.producer,
        .retry_policy = runtime::retry_policy(run_, settings.retry_timeout)};
    producer_ = std::make_unique<net::kafka::Producer>(connection);
    for (const std::string& topic : context.added_sinks) producer_->check_topic(topic);
    if (input_ == nullptr) return;

    const std::string input_cluster = input_->cluster_id();
    const bool is_same_cluster = producer_->cluster_id() == input_cluster;
    if (is_same_cluster) refuse_loop();
    if (settings.delivery == Delivery::at_least_once) return;
    if (!is_same_cluster) {
      throw usage_error("the sinks are on another cluster than the input, and no transaction spans two")
          .hint("set delivery = \"at-least-once\" under [kafka]");
    }
    has_transactions_ = true;
    producer_ =
        std::make_unique<net::kafka::Producer>(connection, input_->transactions(config_.run.interval));
  }

  [[nodiscard]] std::optional<std::vector<std::string>> request_columns() const override {
    std::vector<std::string> names;
    for (const Route& route : routes_) {
      if (route.table != 0) continue;
      if (!route.message && !route.value) return std::nullopt;
      names.append_range(route.rule.reads());
      if (route.message) names.append_range(route.message->reads());
      for (const std::optional<size_t> column : {route.key, route.value}) {
        if (column) names.push_back(config_.pipeline.tables.front().fields[*column].name);
      }
    }
    return names;
  }

  std::unique_ptr<runtime::OutputWriter> open_writer() override { return std::make_unique<Writer>(*this); }
  void begin() override { order_ = std::make_unique<Sequencer>(); }
  void cancel() override { order_->close(); }

  // With topics as input, the consumer group holds the sinks' own position, so the lake may commit first.
  void prepare(runtime::Transaction& transaction) override {
    if (transaction.metrics.ledger.rejected() > 0) warn_if_rejects_are_lost();
    if (input_ == nullptr) producer_->flush();
  }

  bool commit(runtime::Transaction& transaction) override {
    if (input_ != nullptr) producer_->flush();
    if (has_transactions_) input_->commit_offsets(*producer_);
    transaction.sent.insert_range(std::exchange(sent_, {}));
    return true;
  }

  void rollback() override { sent_.clear(); }

 private:
  class Writer final : public runtime::OutputWriter {
   public:
    explicit Writer(KafkaOutput& output) : output_(output) {
      for (const Route& route : output.routes_) {
        queues_.emplace_back(route, output.config_.pipeline.tables[route.table]);
      }
    }

    void write(std::span<const Batch> tables, const runtime::Chunk& chunk, Ledger& /*ledger*/) override {
      if (chunk.is_sent) return;
      for (MessageQueue& queue : queues_) queue.add(tables);
    }

    void end_chunk(uint64_t index) override {
      output_.order_->pass(index, [&] {
        for (MessageQueue& queue : queues_) queue.send(*output_.producer_, output_.sent_);
      });
    }

   private:
    KafkaOutput& output_;
    std::deque<MessageQueue> queues_;
  };

  void refuse_loop() const {
    for (const Route& route : routes_) {
      if (!std::ranges::contains(input_->address().topics, route.topic)) continue;
      throw usage_error(fmt::format(
          "{} is both the input and a sink, so its messages would go round for ever", route.topic));
    }
  }

  void warn_if_rejects_are_lost() {
    constexpr std::string_view kWarning =
        "with no lake, rejects are counted but not kept; a [[sink]] with table = \"rejects\" keeps them";
    if (config_.run.lake ||
        std::ranges::contains(routes_, config_.pipeline.table_index("rejects"), &Route::table)) {
      return;
    }
    if (run_.is_news(kWarning)) run_.reporter.warn(kWarning);
  }

  runtime::Run& run_;
  const runtime::Config& config_;
  std::vector<Route> routes_;
  net::kafka::TopicReader* input_;  // null unless the source reads topics
  bool has_transactions_ = false;
  std::unique_ptr<Sequencer> order_;  // guards what follows during a read
  std::unique_ptr<net::kafka::Producer> producer_;
  Ledger::Counts sent_;
};

}  // namespace

std::vector<std::string> kafka_sinks(const runtime::Config& config, const runtime::Run& run,
                                     const runtime::Source& source) {
  const auto settings = net::kafka::Settings::of(config.settings);
  const bool reads_topics = dynamic_cast<const net::kafka::TopicReader*>(&source) != nullptr;
  std::vector<std::string> topics;
  if (!reads_topics && settings.brokers.empty()) return topics;
  for (const Route& route : compile_routes(config)) topics.push_back(route.topic);
  if (!topics.empty() && !reads_topics && !run.options.redo && settings.delivery == Delivery::exactly_once) {
    throw usage_error(
        "delivery = \"exactly-once\" needs a topic as input: no transaction can hold a file's position");
  }
  return topics;
}

std::unique_ptr<runtime::Output> open_kafka(const runtime::OutputContext& context) {
  return std::make_unique<KafkaOutput>(context);
}

void validate_sinks(const runtime::Config& config) {
  compile_routes(config);
}

}  // namespace logsmelt::outputs
