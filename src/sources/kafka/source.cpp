#include "sources/kafka/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/deadline.h"
#include "core/random_id.h"
#include "net/kafka/topic_reader.h"
#include "sources/file/path_labels.h"
#include "sources/kafka/session.h"

namespace logsmelt::sources {
namespace {

using net::kafka::Settings;

std::string group_for(const runtime::Plan& plan) {
  const std::string group = Settings::of(plan.config->settings).group;
  return group.empty() && !plan.sinks.empty() ? "logsmelt-" + plan.sinks.front() : group;
}

class KafkaSource final : public runtime::Source, public net::kafka::TopicReader {
 public:
  KafkaSource(runtime::Run& run, net::kafka::TopicAddress address)
      : run_(run), subscription_{.address = std::move(address)} {
    run_id_ = random_id(16);
  }

  [[nodiscard]] Traits traits() const override {
    return {.is_stream = true, .keeps_own_position = true, .needs_memory = true};
  }

  void validate(const runtime::Plan& plan) const override {
    refuse_path_labels(plan.config->settings, "a Kafka topic");
    if (is_started_ && (Settings::of(plan.config->settings) != subscription_.settings ||
                        plan.sinks.empty() == subscription_.has_sinks)) {
      throw usage_error("[kafka] and whether there are sinks cannot change while following a topic")
          .hint("restart to apply the change");
    }
    const engine::mask::MaskRules& mask = plan.config->pipeline.mask;
    const std::string group = group_for(plan);
    if (!group.empty() && mask.mode == engine::mask::MaskMode::hmac && !mask.key.is_given) {
      throw usage_error(fmt::format("this run is a worker of the consumer group `{}`, whose workers must be "
                                    "given one mask key, or their tokens would differ",
                                    group))
          .hint(
              "give each the same --mask-key-file or LOGSMELT_MASK_KEY; `openssl rand -hex 32` makes a key");
    }
  }

  void use(const runtime::Plan& plan) override {
    if (session_) session_->forget_layouts();
    if (std::exchange(is_started_, true)) return;
    subscription_.settings = Settings::of(plan.config->settings);
    subscription_.group = group_for(plan);
    subscription_.has_sinks = !plan.sinks.empty();
  }

  State read(runtime::PipelineInstance& instance) override {
    const uint64_t read_before = run_.report.ledger.read();
    const bool has_more = session().run_batch(instance, batch_length(instance.config().run.interval));
    if (run_.report.ledger.read() != read_before) retry_until_.reset();
    return has_more && !run_.should_stop() ? State::more : State::ended;
  }

  bool recover(const Error& error) override {
    session_ = nullptr;
    if (!retry_until_) {
      retry_until_.emplace(std::chrono::milliseconds(subscription_.settings.retry_timeout));
      last_failure_.clear();
    }
    const bool is_news = std::exchange(last_failure_, error.what()) != error.what();
    if (dynamic_cast<const net::kafka::Outage*>(&error) == nullptr) return false;
    if (run_.follows() ? run_.should_stop() : retry_until_->has_passed()) return false;
    if (is_news) run_.reporter.warn(fmt::format("{}; going back to the last commit", error.what()));
    return true;
  }

  void finish() override {
    session_ = nullptr;
    runtime::InputReport input{.name = subscription_.address.name(), .ledger = run_.report.ledger};
    if (run_.report.was_stopped) {
      input.status = runtime::InputReport::Status::failed;
      input.note = last_failure_;
    }
    run_.report.add(std::move(input));
  }

  [[nodiscard]] const net::kafka::TopicAddress& address() const override { return subscription_.address; }
  std::string cluster_id() override { return session().cluster_id(); }
  void commit_offsets(net::kafka::Producer& producer) override { session().commit_offsets(&producer); }

  [[nodiscard]] net::kafka::Transactions transactions(Millis interval) const override {
    return {.id = subscription_.group + "-" + run_id_,
            .longest = batch_length(interval).count() + Settings::kTimeToCommit};
  }

 private:
  TopicSession& session() {
    if (!session_) session_ = std::make_unique<TopicSession>(run_, subscription_);
    return *session_;
  }

  // Nobody waits for the batches of a run that does not follow, and long batches make fewer files.
  [[nodiscard]] std::chrono::milliseconds batch_length(Millis interval) const {
    const Millis wanted = run_.follows() ? interval * 3 / 4 : 10'000;
    const Settings& settings = subscription_.settings;
    const bool is_transaction =
        subscription_.has_sinks && settings.delivery != Settings::Delivery::at_least_once;
    return std::chrono::milliseconds(is_transaction ? std::min(wanted, settings.longest_transactional_batch())
                                                    : wanted);
  }

  runtime::Run& run_;
  Subscription subscription_;
  std::string run_id_;
  bool is_started_ = false;
  std::unique_ptr<TopicSession> session_;
  std::optional<Deadline> retry_until_;  // set from a failure until records are committed again
  std::string last_failure_;
};

}  // namespace

std::unique_ptr<runtime::Source> open_topics(runtime::Run& run) {
  if (run.options.inputs.size() > 1) {
    throw usage_error("a kafka:// input must be the only one")
        .hint("for several topics, write kafka://BROKERS/first,second");
  }
  if (run.options.redo) {
    throw usage_error("--redo needs files").hint("read the topic into a new lake, with --start earliest");
  }
  return std::make_unique<KafkaSource>(run, net::kafka::TopicAddress::parse(run.options.inputs.front()));
}

void validate_kafka(const runtime::Config& config) {
  Settings::of(config.settings);
}

void test_kafka(const runtime::Config& config) {
  Settings::of(config.settings).test_properties();
}

}  // namespace logsmelt::sources
