#include "net/http/metrics.h"

#include <gtest/gtest.h>

#include "runtime/metrics/host_ranking.h"

namespace logsmelt {
namespace {

constexpr net::Metric kExampleCounter{.name = "a_total", .help = "A", .label = "kind"};
constexpr net::Metric kExampleGauge{.name = "b", .help = "B"};

TEST(Exposition, RepeatsNoMetricAndNoSeries) {
  net::Exposition out;
  for (const char* kind : {"x", "y\"\n\\", "x"}) {
    out.begin(kExampleCounter);
    out.add({{"kind", kind}}, 2);
    out.begin(kExampleGauge);
  }
  EXPECT_EQ(out.text(), R"(# HELP logsmelt_a_total A
# TYPE logsmelt_a_total counter
logsmelt_a_total{kind="x"} 4
logsmelt_a_total{kind="y\"\n\\"} 2
)");
}

TEST(Metrics, LabelsAreUtf8AndBounded) {
  net::Metrics metrics;
  for (int number = 0; number < 1500; ++number)
    metrics.add(kExampleCounter, 1, "\xFF" + std::to_string(number));
  net::HttpRequest request;
  request.path = "/metrics";
  const std::string text = metrics.handle(request).body;
  EXPECT_FALSE(text.contains('\xFF'));
  EXPECT_TRUE(text.contains(R"x(logsmelt_a_total{kind="(other)"} 500)x"));
}

TEST(HostRanking, ASteadyHostOutlastsAFloodButNotItsOwnSilence) {
  runtime::HostRanking ranking;
  ranking.resize(1);
  for (int commit = 0; commit < 600; ++commit) ranking.add("steady", 1);
  for (int commit = 0; commit < 600; ++commit) EXPECT_FALSE(ranking.add("flood", 1'000'000));
  ranking.advance(30 * kMillisPerDay);
  EXPECT_FALSE(ranking.add("new", 1));
  EXPECT_EQ(ranking.add("new", 1), "steady");
  EXPECT_TRUE(ranking.is_chosen("new"));
}

}  // namespace
}  // namespace logsmelt
