#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>
#include <cmath>

#include "run/stats/boots.h"

namespace stats {
namespace {

TEST(CompareByBoot, TheLuckOfASharedBootCancels) {
  EXPECT_TRUE(rc::check([] {
    const auto run = [] { return *rc::gen::inRange(900, 1100) / 10.0; };
    const std::size_t boots = *rc::gen::inRange(1, 6);
    const std::size_t runs = *rc::gen::inRange(1, 6);
    std::array<ByBoot, 2> plain;
    std::array<ByBoot, 2> lucky;
    for (std::size_t boot = 0; boot < boots; ++boot) {
      const double luck = *rc::gen::inRange(1, 50) / 8.0;
      for (std::size_t i = 0; i < 2 * runs; ++i) {
        lucky[i % 2][boot].push_back(luck * plain[i % 2][boot].emplace_back(run()));
      }
    }
    const Ratio a = CompareByBoot(plain[0], plain[1], kAlpha, kUsualBootNoise).ratio;
    const Ratio b = CompareByBoot(lucky[0], lucky[1], kAlpha, kUsualBootNoise).ratio;
    RC_ASSERT(std::abs(a.value - b.value) < 1e-9);
    RC_ASSERT((a.bounds == Bounds::kTooFewRuns) ==
              (runs < 3 && (boots == 1 || (boots == 2 && runs == 1))));
    if (!a.interval || !b.interval) return;
    RC_ASSERT(std::abs(a.interval->high - b.interval->high) < 1e-6);
    RC_ASSERT(a.interval->low <= a.value && a.value <= a.interval->high);
  }));
}

}  // namespace
}  // namespace stats
