#include <gmock/gmock.h>

#include "run/measure/cpu_history.h"
#include "run/measure/wait_histogram.h"

namespace measure {
namespace {

using namespace std::chrono_literals;

TEST(WaitHistogram, GivesPercentilesWithinItsResolution) {
  WaitHistogram low;
  WaitHistogram high;
  EXPECT_FALSE(low.Summary());
  for (int i = 1; i <= 1000; ++i) (i <= 300 ? low : high).Add(i * 1us);
  low.Merge(high);
  const record::ReplyWait wait = low.Summary().value();
  EXPECT_NEAR(wait.median / 500us, 1, 0.022);
  EXPECT_NEAR(wait.p99 / 990us, 1, 0.022);
  EXPECT_EQ(wait.longest, 1ms);
}

TEST(WaitHistogram, TakesZeroAndDays) {
  WaitHistogram waits;
  waits.Add(0ns);
  waits.Add(100h);
  EXPECT_LT(waits.Summary().value().median, 2ns);
  EXPECT_EQ(waits.Summary().value().longest, 100h);
}

TEST(CpuHistory, FindsAStarvedHalfOfALongRunInBoundedSpace) {
  const Clock::time_point start(1h);
  CpuHistory history;
  std::chrono::nanoseconds cpu = 5s;
  for (auto elapsed = 0ms; elapsed <= 1600s; elapsed += 2ms) {
    if (history.IsDue(start + elapsed) || elapsed == 1600s) history.Add(start + elapsed, cpu);
    cpu += elapsed < 800s ? 2000us : 1040us;
  }
  EXPECT_LE(history.size(), CpuHistory::kCapacity);
  const CpuShares shares = history.Shares({start, start + 1600s});
  for (std::size_t i = 0; i < shares.size(); ++i) EXPECT_NEAR(shares[i], i < 8 ? 1 : 0.52, 0.005);
}

}  // namespace
}  // namespace measure
