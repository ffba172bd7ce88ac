// How often equal means are called different, against 1,000,000 trials a cell with NumPy.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "run/stats/ratio.h"
#include "run/stats/until_clear.h"

namespace stats {
namespace {

enum class Noise { kNormal, kLognormal, kLongTail };

struct NoiseCase {
  Noise noise;
  double over_cv;
  std::array<double, 5> percent;  ///< At 3, 5 and 10 runs, at 3 against 10, and until clear.
  double tolerance = 0.35;
};

double RunTime(Noise noise, double cv, double z) {
  constexpr double kE = std::numbers::e;
  if (noise == Noise::kNormal) return 1 + cv * z;
  if (noise == Noise::kLongTail)
    return 1 + cv * (std::exp(z) - std::sqrt(kE)) / std::sqrt(kE * kE - kE);
  const double variance = std::log(1 + cv * cv);
  return std::exp(std::sqrt(variance) * z - variance / 2);
}

class FalseVerdicts : public testing::TestWithParam<NoiseCase> {};

TEST_P(FalseVerdicts, AreAsRareAsTheManualSays) {
  constexpr int kTrials = 100'000;
  const NoiseCase& noise = GetParam();
  std::mt19937_64 random(1);
  const auto uniform = [&] { return (static_cast<double>(random() >> 11) + 0.5) * 0x1p-53; };
  std::array<int, 5> wrong{};
  std::vector<double> of(kMostRunsUntilClear);
  std::vector<double> over(kMostRunsUntilClear);
  for (int trial = 0; trial < kTrials; ++trial) {
    for (int run = 0; run < kMostRunsUntilClear; ++run) {
      // Box and Muller's method, since std::normal_distribution differs between libraries.
      const double radius = std::sqrt(-2 * std::log(uniform()));
      const double angle = 2 * std::numbers::pi * uniform();
      of[run] = RunTime(noise.noise, 0.05, radius * std::cos(angle));
      over[run] = RunTime(noise.noise, noise.over_cv, radius * std::sin(angle));
    }
    const auto fixed = [&](std::size_t of_runs, std::size_t over_runs, double alpha = kAlpha) {
      return RatioOfMeans(Summarise({of.data(), of_runs}), Summarise({over.data(), over_runs}),
                          alpha);
    };
    Ratio decided;
    LookUntilClear(of.size(), [&](const Look& look) {
      decided = fixed(look.runs, look.runs, look.alpha);
      return Judge(decided, Larger::kIsSlower) != Verdict::kUnclear;
    });
    const std::array ratios = {fixed(3, 3), fixed(5, 5), fixed(10, 10), fixed(3, 10), decided};
    for (std::size_t plan = 0; plan < ratios.size(); ++plan) {
      const Verdict verdict = *Judge(ratios[plan], Larger::kIsSlower);
      wrong[plan] += verdict == Verdict::kSlower || verdict == Verdict::kFaster;
    }
  }
  for (std::size_t plan = 0; plan < wrong.size(); ++plan) {
    EXPECT_NEAR(100.0 * wrong[plan] / kTrials, noise.percent[plan], noise.tolerance) << plan;
  }
}

INSTANTIATE_TEST_SUITE_P(
    EqualMeans, FalseVerdicts,
    testing::Values(NoiseCase{Noise::kNormal, 0.05, {1.3, 2.4, 3.7, 0.7, 2.6}},
                    NoiseCase{Noise::kNormal, 0.01, {3.4, 4.3, 4.7, 4.2, 3.9}},
                    NoiseCase{Noise::kLognormal, 0.05, {1.3, 2.4, 3.6, 0.7, 2.6}},
                    NoiseCase{Noise::kLognormal, 0.01, {3.4, 4.4, 4.8, 4.2, 3.9}},
                    NoiseCase{Noise::kLongTail, 0.05, {0.9, 1.3, 2.2, 0.3, 1.5}},
                    NoiseCase{Noise::kLongTail, 0.01, {10.2, 14.1, 13.8, 12.9, 16.5}, 0.6}));

}  // namespace
}  // namespace stats
