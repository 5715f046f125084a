#include <gtest/gtest.h>

#include "alerts/progress.h"

namespace logsmelt::alerts {
namespace {

using RoundState = runtime::Source::State;

class AlertProgress : public testing::Test {
 protected:
  // A round of two seconds that ends at this second of the run.
  void round(int64_t second, RoundState state, uint64_t records, std::optional<int64_t> lag = {}) {
    progress_.committed(records, lag, at(second));
    progress_.end_round(at(second - 2), state, at(second));
  }
  [[nodiscard]] Millis at(int64_t second) const { return start_ + (1000 * second); }
  [[nodiscard]] std::optional<Millis> end_for(Alert::Condition condition, int64_t second) const {
    return progress_.window_end({.condition = condition, .window = 300'000}, 2000, at(second));
  }
  [[nodiscard]] std::optional<Millis> silence_end(int64_t second) const {
    return end_for(Alert::Condition::traffic_gone, second);
  }

  Progress progress_;
  Millis start_ = now();
};

TEST_F(AlertProgress, SilenceWaitsForABacklogButErrorsDoNot) {
  EXPECT_EQ(silence_end(0), std::nullopt);
  round(900, RoundState::more, 1000);
  EXPECT_EQ(silence_end(901), std::nullopt);
  EXPECT_EQ(end_for(Alert::Condition::server_errors, 901), at(901));
  round(910, RoundState::idle, 1000);
  EXPECT_EQ(silence_end(911), at(908));
}

TEST_F(AlertProgress, ATopicIsCaughtUpByItsLag) {
  round(30, RoundState::more, 0, 0);  // it has no partitions yet
  EXPECT_EQ(silence_end(30), std::nullopt);
  round(70, RoundState::more, 1000, 50'000);
  EXPECT_EQ(silence_end(70), std::nullopt);
  round(80, RoundState::more, 1000, 10);
  round(100, RoundState::more, 0, 0);
  EXPECT_EQ(silence_end(100), at(98));
}

TEST_F(AlertProgress, AnOutageDoesNotHoldAlertsBack) {
  round(10, RoundState::idle, 5);
  EXPECT_EQ(silence_end(200), std::nullopt);
  EXPECT_EQ(silence_end(311), at(311));  // the round hangs
  progress_.end_round(at(10), std::nullopt, at(320));
  EXPECT_EQ(silence_end(321), at(321));
  round(330, RoundState::more, 1000);
  EXPECT_EQ(silence_end(330), std::nullopt);
}

}  // namespace
}  // namespace logsmelt::alerts
