// Seeded comparisons through the collector's own analysis. REVERB_TRIALS sets how many.
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <numbers>
#include <random>

#include "run/analysis/analysis.h"
#include "tests/run/collect/made_up.h"

namespace {

struct Trial {
  bool has_a_claim = false;  ///< Any verdict of slower, faster or loses.
  bool finds_the_loss = false;
};

/// Two schedulers at n = 16 and 17, five runs a boot, with noise of 1% a run and 2% a boot.
Trial Simulate(int boots, double loss, std::mt19937_64& random) {
  const auto uniform = [&] { return (static_cast<double>(random() >> 11) + 0.5) * 0x1p-53; };
  const auto normal = [&] {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  };
  analysis::Analyser analyser({.show_host = true});
  for (int boot = 0; boot < 2 * boots; ++boot) {
    const double luck = 1 + 0.02 * normal();
    for (int i = 0; i < 10; ++i) {
      record::Run run{.kind = record::Kind::kReverbmp,
                      .scheduler = boot % 2 == 0 ? "4BSD" : "ULE",
                      .n = 16 + i % 2,
                      .cpus = 16};
      run.host = {.boot_id = std::to_string(boot)};
      run.ideal = record::IdealWall(record::Seconds(450 * luck), *record::ContentionOf(run));
      run.wall = *run.ideal * (1 + 0.01 * normal()) *
                 (run.scheduler == "ULE" && run.n == 17 ? 1 + loss : 1);
      analyser.Add(std::move(run));
    }
  }
  Trial trial;
  const analysis::Analysis analysis = std::move(analyser).Finish({});
  for (const analysis::Comparison& c : analysis.sections.front().comparisons) {
    const auto differs = [](const analysis::Estimate& estimate) {
      return estimate.verdict == stats::Verdict::kSlower ||
             estimate.verdict == stats::Verdict::kFaster;
    };
    // A fair scheduler truly is faster at n = 17, by 0.4%.
    trial.has_a_claim |=
        c.overload ? c.overload->verdict == stats::Fairness::kLoses : differs(c.Ranked());
    trial.has_a_claim |= c.of_overloads && differs(*c.of_overloads);
    trial.finds_the_loss |= c.of_overloads && differs(*c.of_overloads) && differs(c.Ranked());
  }
  return trial;
}

TEST(Simulation, EqualKernelsRarelyGetAVerdictAndATrueLossNearlyAlways) {
  const char* asked = std::getenv("REVERB_TRIALS");
  std::mt19937_64 random(1);
  for (const int boots : {1, 4, 12}) {
    const int trials = asked ? std::atoi(asked) : 120 / static_cast<int>(std::sqrt(boots));
    int false_verdicts = 0;
    int found = 0;
    for (int trial = 0; trial < trials; ++trial) {
      false_verdicts += Simulate(boots, 0, random).has_a_claim ? 1 : 0;
      found += Simulate(boots, 0.18, random).finds_the_loss ? 1 : 0;
    }
    if (asked)
      fmt::print("{} boots a side: {} false verdicts, 18% found {} times, in {} trials\n", boots,
                 false_verdicts, found, trials);
    EXPECT_LE(false_verdicts, 0.05 * trials) << boots;
    EXPECT_GE(found, 0.9 * trials) << boots;
  }
}

}  // namespace
