#include "boss/verify.h"

#include <gmock/gmock.h>

#include <cmath>

#include "reverb/cell.h"
#include "reverb/tasks.h"

namespace boss {
namespace {

using testing::HasSubstr;

worker::Results ResultsOf(worker::Calculator& calculator,
                          const std::vector<worker::Order>& orders) {
  measure::Meter meter;
  for (const worker::Order& order : orders) calculator.Carry(order, meter);
  return {
      .sums = calculator.sums(),
      .reports = {{.readings = {.tasks = meter.tasks().count}, .evidence = calculator.evidence()}}};
}

TEST(Verify, CatchesATaskDoneTwiceInPlaceOfAnother) {
  worker::Calculator calculator({.pings = 1});
  const auto results = ResultsOf(calculator, {{.count = 3}, {.first = 2, .count = 1}});
  EXPECT_THAT(WhyNotVerified(calculator.tables(), results).value_or(""), HasSubstr("exactly once"));
}

TEST(Verify, CatchesAWrongCellAndAWrongChecksum) {
  // Preset quick, with one task done and the rest, which would take seconds, made up.
  const reverb::Input quick;
  worker::Calculator calculator(quick);
  worker::Results good = ResultsOf(calculator, {{.count = 1}});
  for (std::uint64_t task = 1; task < reverb::TaskCount(quick); ++task) {
    ++good.reports[0].readings.tasks;
    good.reports[0].evidence.task_marks += worker::TaskMark(task);
  }
  good.sums.assign(quick.range_bins,
                   reverb::ToFixedPoint(1.035406596307837 * static_cast<double>(quick.pings)));
  const auto fault = [&](auto spoil) {
    worker::Results results = good;
    spoil(results);
    return WhyNotVerified(calculator.tables(), results).value_or("verified");
  };
  EXPECT_EQ(fault([](auto&) {}), "verified");
  EXPECT_THAT(fault([](auto& results) { results.reports[0].evidence.last_cell->power += 1e-4; }),
              HasSubstr("scalar evaluation"));
  EXPECT_THAT(fault([](auto& results) { results.reports[0].evidence.first_cell->power = NAN; }),
              HasSubstr("scalar evaluation"));
  EXPECT_THAT(fault([](auto& results) { results.sums[5] += 1 << 20; }), HasSubstr("preset quick"));
}

}  // namespace
}  // namespace boss
