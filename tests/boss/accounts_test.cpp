#include "boss/accounts.h"

#include <gmock/gmock.h>

#include "boss/verify.h"
#include "reverb/tasks.h"

namespace boss {
namespace {

using namespace std::chrono_literals;
using record::Seconds;
using testing::HasSubstr;

/// Three ranks on two CPUs for 3 s. Rank 2 gets no task.
Measurements FixedMeasurements() {
  Measurements measured{.hellos = {{.pid = 10}, {.pid = 11}, {.pid = 12}}};
  measured.start = {.wall = worker::Clock::time_point(100s),
                    .cpu = {1s, 2s, 3s},
                    .counters = std::vector<host::ProcessCounters>(3),
                    .ticks = {{50s, 70s}}};
  measured.stop = {.wall = worker::Clock::time_point(103s),
                   .cpu = {3s, 4500ms, 4s},
                   .counters = std::vector<host::ProcessCounters>(3, {.user = 3s, .sys = 1s}),
                   .ticks = {{55800ms, 70200ms}}};
  measured.start.load_cpu = 1s;
  measured.stop.load_cpu = 1300ms;
  measured.start.counters[1].migrations = 4;
  measured.stop.counters[1].migrations = 9;
  measured.reports.resize(3);
  measured.reports[1].tasks = {.count = 7, .cpu = 1800ms, .cpu_clock_after_last = 4300ms};
  return measured;
}

record::Run Accounted(const Measurements& measured, record::Wait wait = record::Wait::kSpin) {
  record::Run run{.wait = wait, .n = 3, .cpus = 2};
  AddAccounts(measured, run);
  return run;
}

MATCHER_P(IsSeconds, expected, "") { return std::abs(Seconds(arg).count() - expected) < 1e-9; }

TEST(Accounts, SplitTheCpuOnOffer) {
  const record::Run run = Accounted(FixedMeasurements());
  EXPECT_THAT(run.wall.value(), IsSeconds(3));
  EXPECT_THAT(run.cpu.value(), IsSeconds(2));
  EXPECT_THAT(run.total_cpu.value(), IsSeconds(5.5));
  EXPECT_THAT(run.sys.value(), IsSeconds(5.5 / 4));
  const record::Budget budget = run.budget.value();
  EXPECT_THAT(budget.useful, IsSeconds(1.8));
  EXPECT_THAT(budget.boss, IsSeconds(2));
  EXPECT_THAT(budget.waiting, IsSeconds(0.5));
  EXPECT_THAT(budget.tail, IsSeconds(0.2 + 1));
  EXPECT_THAT(budget.idle.value(), IsSeconds(0.2));
  EXPECT_THAT(budget.other.value(), IsSeconds(0.3));
  EXPECT_THAT(run.ideal.value(), IsSeconds(1.35));
  EXPECT_DOUBLE_EQ(run.skew.value(), 1.5 / (5.5 / 3));
  EXPECT_NEAR(run.load_share.value(), 0.1, 1e-9);
  EXPECT_EQ(run.ranks[1].migrations, 5);
  EXPECT_EQ(run.ranks[2].migrations, std::nullopt);
}

TEST(Accounts, ASleepingBossIsNoPartOfTheSkew) {
  const record::Run run = Accounted(FixedMeasurements(), record::Wait::kSleep);
  EXPECT_DOUBLE_EQ(run.skew.value(), 1.5 / 1.75);
  EXPECT_THAT(run.ideal.value(), IsSeconds(0.9));
}

TEST(Accounts, AClockATickBehindGivesNoNegativeTail) {
  Measurements measured = FixedMeasurements();
  measured.stop.cpu[1] = 4297ms;
  measured.stop.ticks.reset();
  const record::Budget budget = Accounted(measured).budget.value();
  EXPECT_THAT(budget.tail, IsSeconds(1));
  EXPECT_THAT(budget.waiting, IsSeconds(0.5));
  EXPECT_FALSE(budget.idle || budget.other);
}

TEST(Accounts, ACounterThatFellIsLeftOut) {
  Measurements measured = FixedMeasurements();
  measured.stop.counters[1].migrations = 3;
  EXPECT_EQ(Accounted(measured).ranks[1].migrations, std::nullopt);
}

TEST(Accounts, CountersFromMuchMoreThanTheRunAreLeftOut) {
  Measurements measured = FixedMeasurements();
  measured.stop.counters_read = measured.start.counters_read + 4s;
  EXPECT_EQ(Accounted(measured).ranks[1].migrations, std::nullopt);
}

TEST(Accounts, RanksUnderDifferentSettingsAreNotLabelledAsOne) {
  Measurements measured = FixedMeasurements();
  measured.reports[2].scheduling.nice = 5;
  EXPECT_EQ(Accounted(measured).variant, "mixed");
}

worker::Results ResultsOf(worker::Calculator& calculator,
                          const std::vector<worker::Order>& orders) {
  measure::Meter meter(0);
  for (const worker::Order& order : orders) calculator.Carry(order, meter);
  return {.sums = calculator.sums(),
          .reports = {{.tasks = meter.tasks(), .evidence = calculator.evidence()}}};
}

TEST(Verify, CatchesATaskDoneTwiceInPlaceOfAnother) {
  worker::Calculator calculator({.pings = 1});
  const auto results = ResultsOf(calculator, {{.count = 3}, {.first = 2, .count = 1}});
  EXPECT_THAT(WhyNotVerified(calculator.tables(), results).value_or(""), HasSubstr("exactly once"));
}

TEST(Verify, CatchesAWrongCellAndAWrongChecksum) {
  worker::Calculator calculator({});
  const auto good = ResultsOf(calculator, {{.count = reverb::TaskCount({})}});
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
