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

}  // namespace
}  // namespace worker
