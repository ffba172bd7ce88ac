#include "run/record/fairness.h"

#include <gtest/gtest.h>

#include "run/record/identity.h"
#include "run/record/losses.h"

namespace record {
namespace {

double Ideal(const Contention& contention) { return IdealWall(Seconds(1), contention).count(); }

TEST(IdealWall, OneMoreRankIsFasterByOneOverCSquared) {
  for (const int cpus : {2, 16, 256}) {
    EXPECT_DOUBLE_EQ(Ideal({cpus + 1, cpus}) / Ideal({cpus, cpus}), 1 - 1.0 / (cpus * cpus));
  }
}

TEST(IdealWall, OtherCases) {
  EXPECT_DOUBLE_EQ(Ideal({1, 16}), 1);
  EXPECT_DOUBLE_EQ(Ideal({8, 16}), 1.0 / 7);
  EXPECT_DOUBLE_EQ(Ideal({17, 16, {}, false}), 1.0 / 16);
  EXPECT_DOUBLE_EQ(Ideal({16, 16, {}, false}), 1.0 / 15);
  EXPECT_DOUBLE_EQ(Ideal({3, 16, 1.5}), 1);
  EXPECT_DOUBLE_EQ(Ideal({1, 2, 0.5}), 2);
}

/// The parts are in the budget's order, for a wall time of one second.
std::string Sentence(std::array<double, 6> parts, const Contention& contention,
                     Dispatch dispatch = Dispatch::kDynamic, double skew = 0) {
  return LossSentence({.dispatch = dispatch,
                       .wait = contention.boss_spins ? Wait::kSpin : Wait::kSleep,
                       .n = contention.ranks,
                       .cpus = contention.cpus,
                       .cpu_quota = contention.quota,
                       .wall = Seconds(1),
                       .budget = Budget{Seconds(parts[0]), Seconds(parts[1]), Seconds(parts[2]),
                                        Seconds(parts[3]), Seconds(parts[4]), Seconds(parts[5])},
                       .skew = skew});
}

TEST(LossSentence, NamesTheLargestLoss) {
  EXPECT_EQ(Sentence({0.78, 0.66, 0.56, 0, 0, 0}, {3, 2}),
            "28% of the CPU went to workers waiting for a boss that was not running.");
  EXPECT_EQ(Sentence({0.6, 1, 0.4, 0, 0, 0}, {2, 2}),
            "20% of the CPU went to workers waiting; the cause is not known.");
  EXPECT_EQ(Sentence({0.78, 0.66, 0.56, 0, 0, 0}, {3, 2}, Dispatch::kRounds),
            "28% of the CPU went to workers waiting; the cause is not known.");
  EXPECT_EQ(Sentence({0.84, 0.66, 0, 0.5, 0, 0}, {3, 2}),
            "25% of the CPU went to workers that had run out of tasks.");
  EXPECT_EQ(Sentence({1, 1, 0, 0, 0, 0}, {3, 2}),
            "17% of the CPU went to the boss, beyond its equal share.");
  EXPECT_EQ(Sentence({0.6, 0.66, 0.08, 0, 0, 0.66}, {2, 2}),
            "33% of the CPU went to other processes.");
  EXPECT_EQ(Sentence({1, 0.04, 0, 0, 0.96, 0}, {2, 2, {}, false}),
            "48% of the CPU stayed idle, as the boss slept on a CPU of its own.");
}

TEST(LossSentence, LaysWaitingToSkewOnlyWhereASlowWorkerHoldsTheOthersUp) {
  const std::array<double, 6> pinned = {1, 0.5, 0.5, 0, 0, 0};
  EXPECT_EQ(Sentence(pinned, {3, 2}, Dispatch::kLockstep, 0.75),
            "25% of the CPU went to workers waiting for slower ones: the ranks got unequal shares "
            "(skew 75%).");
  EXPECT_EQ(Sentence(pinned, {3, 2}, Dispatch::kLockstep, 0.02),
            "25% of the CPU went to workers waiting; the cause is not known.");
  EXPECT_EQ(Sentence(pinned, {3, 2}, Dispatch::kDynamic, 0.75),
            "25% of the CPU went to workers waiting for a boss that was not running.");
}

TEST(LossSentence, ExcusesAFairBossAndCpusThatTheJobCouldNotUse) {
  const std::string none = "No avoidable loss reached 2% of the CPU.";
  EXPECT_EQ(Sentence({1.333, 0.667, 0, 0, 0, 0}, {3, 2}), none);
  EXPECT_EQ(Sentence({7, 1, 0, 0, 8, 0}, {8, 16}), none);
  EXPECT_EQ(Sentence({7, 1, 0, 0, 5, 3}, {8, 16}), none);
  EXPECT_EQ(Sentence({1, 0, 0, 0, 1, 0}, {1, 2}), none);
  EXPECT_EQ(Sentence({0.5, 0.5, 0, 0, 1, 0}, {2, 2, 1.0}), none);
}

TEST(Identity, IsTheSameInEveryRelease) {
  // FNV-1a of the bytes "a\0", and so on. Stored results depend on these.
  EXPECT_EQ(Digest({}), "cbf29ce484222325");
  EXPECT_EQ(Digest({"a"}), "089be207b544f1e4");
  EXPECT_NE(Digest({"ab", "c"}), Digest({"a", "bc"}));
}

}  // namespace
}  // namespace record
