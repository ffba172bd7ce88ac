#include "run/sweep/plan/block.h"

#include <set>

#include "run/sweep/runner.h"
#include "tests/run/sweep/fixture.h"

namespace sweep {
namespace {

/// Three values of n, each compared with the one before.
Plan ThreePoints(record::StoppingRule rule) {
  Plan plan{.comparisons = {{1, 0}, {2, 1}},
            .repeats = 4,
            .sweep = {.plan = "plan", .rule = rule, .comparisons = 2}};
  for (const int n : {1, 2, 3})
    plan.configurations.push_back({.planned = {.scheduler = "ULE", .n = n, .cpus = 4}});
  return plan;
}

std::vector<record::Run> Complete(const Plan& plan, Block& block, auto wall_of) {
  std::vector<record::Run> runs;
  for (int round = 0; round < block.MostRounds(); ++round) {
    for (const std::size_t i : block.Due(round)) {
      record::Run& run = runs.emplace_back(plan.configurations[i].planned);
      run.wall = record::Seconds(wall_of(i, round));
      run.host = {.boot_id = "boot"};
      run.sweep = block.SweepOf(round);
      block.Note(run);
    }
  }
  return runs;
}

TEST(Block, ResumesInTheSameOrderAndMakesFailedRunsAgain) {
  const Plan plan = ThreePoints(record::StoppingRule::kFixed);
  Block first(plan, "boot", {}, false);
  const auto order = first.DueFrom(0);
  auto runs = Complete(plan, first, [](auto, auto) { return 1.0; });
  ASSERT_EQ(runs.size(), 12);
  runs.resize(5);
  runs.back().status = Status::kFailed;
  EXPECT_EQ(Block(plan, "boot", runs, false).DueFrom(0),
            std::vector(order.begin() + 4, order.end()));
  EXPECT_EQ(Block(plan, "boot", runs, true).GoodRuns(), 0);
  EXPECT_EQ(Block(plan, "next boot", runs, false).GoodRuns(), 0);
}

TEST(Block, ShufflesEachRoundAnew) {
  const Plan plan = ThreePoints(record::StoppingRule::kFixed);
  const Block block(plan, "boot", {}, false);
  std::set<std::vector<std::size_t>> orders;
  for (int round = 0; round < 200; ++round) orders.insert(block.Due(round));
  EXPECT_EQ(orders.size(), 6);
}

TEST(Block, UntilClearStopsEachComparisonAtItsOwnVerdict) {
  const Plan plan = ThreePoints(record::StoppingRule::kUntilClear);
  Block block(plan, "boot", {}, false);
  // The first point is far from the second, which equals the third but for noise.
  const auto runs = Complete(
      plan, block, [](std::size_t i, int round) { return (i == 0 ? 1 : 3) + 0.1 * (round % 3); });
  const auto count = [&](int n) { return std::ranges::count(runs, n, &record::Run::n); };
  EXPECT_EQ(count(1), 5);
  EXPECT_EQ(count(2), 20);
  EXPECT_EQ(count(3), 20);
  EXPECT_TRUE(Block(plan, "boot", runs, false).DueFrom(0).empty());
}

TEST(Block, UntilClearStopsAnOverloadOnceItIsFairOrLoses) {
  Plan plan{.comparisons = {{1, 0}},
            .sweep = {.plan = "plan", .rule = record::StoppingRule::kUntilClear, .comparisons = 1}};
  for (const int n : {16, 17}) {
    plan.configurations.push_back({.planned = {.workload = {.name = "reverbmp"},
                                               .scheduler = "ULE",
                                               .n = n,
                                               .cpus = 16,
                                               .ideal = record::Seconds(10)}});
  }
  const auto runs_needed = [&](double loss, double noise) {
    Block block(plan, "boot", {}, false);
    const auto wall = [&](std::size_t i, int round) {
      return 10 * (1 + (i == 1 ? loss : 0) + (round % 2 == 0 ? noise : -noise));
    };
    return Complete(plan, block, wall).size() / 2;
  };
  // Equal times are neither faster nor slower, so only `fair` can end this one.
  EXPECT_EQ(runs_needed(0, 0.001), 5);
  EXPECT_EQ(runs_needed(0.2, 0.001), 5);
  EXPECT_EQ(runs_needed(0, 0.2), 20);
}

TEST(ChecksumJudge, WantsTheSameBitsInABlockAndNearlySoAcrossBuilds) {
  ChecksumJudge judge;
  const auto disagrees = [&](const std::string& block, double checksum) {
    return judge.Disagreement({.checksum = checksum, .sweep = {{.id = block}}}).has_value();
  };
  EXPECT_FALSE(disagrees("a", 1));
  EXPECT_TRUE(disagrees("a", 1 + 1e-15));
  EXPECT_FALSE(disagrees("b", 1 + 1e-15));
  EXPECT_TRUE(disagrees("c", 1.001));
}

}  // namespace
}  // namespace sweep
