#include "worker/calculator.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "reverb/tasks.h"

namespace worker {
namespace {

TEST(Calculator, SumsDoNotDependOnTaskSizeOrOrder) {
  const auto sums = [](std::uint64_t cells_per_task) {
    const reverb::Input input{
        .range_bins = 29, .scatterers_per_cell = 37, .pings = 5, .cells_per_task = cells_per_task};
    std::vector<std::uint64_t> tasks(reverb::TaskCount(input));
    std::iota(tasks.begin(), tasks.end(), 0);
    std::shuffle(tasks.begin(), tasks.end(), std::mt19937(cells_per_task));
    Calculator calculator(input);
    Meter meter;
    for (const std::uint64_t task : tasks) calculator.Carry({.first = task, .count = 1}, meter);
    EXPECT_EQ(meter.tasks().count, tasks.size());
    return calculator.sums();
  };
  EXPECT_THAT(sums(1), testing::Each(testing::Gt(0)));
  EXPECT_EQ(sums(1), sums(7));
  EXPECT_EQ(sums(1), sums(1000000));
}

TEST(Calculator, TheMeterIsReadWithinALongTaskOfFewCells) {
  Calculator calculator({.frequency_hz = 4000, .scatterers_per_cell = 65536, .cells_per_task = 6});
  Meter meter;
  calculator.Carry({.count = 1}, meter);
  // One at most each 10 ms, and at least each 30 ms of CPU time unless a cell takes longer.
  using namespace std::chrono_literals;
  EXPECT_GE(meter.history().size(), std::clamp<int>(meter.tasks().cpu / 30ms, 1, 6));
}

}  // namespace
}  // namespace worker
