// The modes really differ: in who does which task, in when, and in the boss's CPU time.

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "boss/steps.h"
#include "run/host/syscalls.h"
#include "tests/boss/mpirun.h"

namespace {

struct TracedTask {
  int rank = 0;
  double start = 0;
  double end = 0;
};

class Dispatching : public Mpirun {
 protected:
  /// Runs 24 tasks on three ranks, and checks what every trace must hold.
  void Trace(const std::string& arguments) {
    run = RecordOf(Launch(3, "--pings 3 --cells_per_task 32 --trace trace.json " + arguments));
    std::map<int, double> reached;
    std::string cpu_slices;
    const auto trace = nlohmann::json::parse(folder.Read("trace.json"));
    for (const auto& event : trace["traceEvents"]) {
      if (event["ph"] != "X") continue;
      const double start = event["ts"];
      EXPECT_EQ(start, reached[event["tid"]]);
      const double end = reached[event["tid"]] = start + event["dur"].get<double>();
      if (event["cat"] == "dispatch") ++orders;
      if (event["cat"] == "cpu") cpu_slices += event["name"].get<std::string>();
      if (event["cat"] != "task") continue;
      const TracedTask task{.rank = event["tid"].get<int>() - 1, .start = start, .end = end};
      EXPECT_TRUE(tasks.emplace(event["args"]["task"], task).second);
      EXPECT_TRUE(host::AllowedCpus(0)[event["args"]["cpu"]]);
    }
    ASSERT_EQ(tasks.size(), 24);
    EXPECT_EQ(tasks.rbegin()->first, 23);
    EXPECT_EQ(reached.size(), 3 + run.cpus.value());
    for (const auto& [track, end] : reached) EXPECT_NEAR(end, 1e6 * run.wall.value().count(), 1);
    for (const char* rank : {"0", "1", "2"}) EXPECT_THAT(cpu_slices, testing::HasSubstr(rank));
  }

  /// Workers take turns, and no task begins before all those of earlier steps have ended.
  void ExpectStepsOf(int length) {
    for (const auto& [number, task] : tasks) {
      EXPECT_EQ(task.rank, 1 + number % 2);
      for (int earlier = 0; earlier < number / length * length; ++earlier) {
        EXPECT_LE(tasks[earlier].end, task.start) << earlier << " and " << number;
      }
    }
  }

  record::Run run;
  std::map<int, TracedTask> tasks;
  int orders = 0;
};

TEST_F(Dispatching, DynamicGivesOneTaskAtATime) {
  Trace("--dispatch dynamic");
  EXPECT_EQ(orders, 24);
  EXPECT_EQ(run.steps, std::nullopt);
}

TEST_F(Dispatching, StaticDealsOnce) {
  Trace("--dispatch static");
  EXPECT_EQ(orders, 2);
  ExpectStepsOf(24);
}

TEST_F(Dispatching, RoundsWaitAfterEachTask) {
  Trace("--dispatch rounds");
  EXPECT_EQ(orders, 24);
  ExpectStepsOf(2);
}

TEST_F(Dispatching, LockStepWaitsAfterEachStep) {
  Trace("--dispatch lockstep --steps 3");
  EXPECT_EQ(orders, 6);
  ExpectStepsOf(8);
  EXPECT_EQ(run.steps, 3);
  EXPECT_EQ(run.budget.value().tail.count(), 0);
}

TEST_F(Dispatching, OnlyASleepingBossLeavesItsCpu) {
  const auto boss_over_worker = [&](const std::string& wait) {
    run = RecordOf(Launch(2, "--pings 8 --dispatch lockstep --wait " + wait));
    return run.ranks.at(0).cpu / run.ranks.at(1).cpu;
  };
  EXPECT_LT(2 * boss_over_worker("sleep"), boss_over_worker("spin"));
}

TEST_F(Dispatching, EveryModeGivesOneChecksumEvenWithMoreWorkersThanTasks) {
  std::set<double> checksums;
  for (const char* dispatch : {"dynamic", "static", "rounds", "lockstep"}) {
    for (const auto& [wait, cells] : {std::pair{"spin", 70}, {"yield", 1000}, {"sleep", 100}}) {
      run = RecordOf(Launch(5, fmt::format("{} --dispatch {} --wait {} --cells_per_task {}",
                                           Reference("near_cutoff"), dispatch, wait, cells)));
      std::int64_t done = 0;
      for (const record::Rank& rank : run.ranks) done += rank.tasks;
      EXPECT_EQ(done, (29 * 51 + cells - 1) / cells);
      checksums.insert(run.checksum.value());
    }
  }
  run = RecordOf(Launch(1, Reference("near_cutoff") + " --dispatch lockstep --steps 2"));
  checksums.insert(run.checksum.value());
  EXPECT_EQ(checksums.size(), 1);
}

TEST_F(Dispatching, LockStepWarnsOfSharesThatCannotBeEqual) {
  const auto outcome = Launch(4, "--pings 1 --dispatch lockstep --steps 1");
  EXPECT_THAT(outcome.err, testing::HasSubstr("rounding adds up to 50%"));
  EXPECT_THAT(outcome.out, testing::HasSubstr(" steps=1"));
}

int Spread(const std::vector<int>& counts) {
  return std::ranges::max(counts) - std::ranges::min(counts);
}

TEST(Steps, GiveEachTaskOnceInEqualStepsAndEqualShares) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const std::uint64_t tasks = 1 + random() % 200;
    const boss::Steps steps{tasks, 1 + random() % std::min<std::uint64_t>(tasks, 20),
                            1 + random() % 40};
    std::vector<int> times_given(tasks), by_step(steps.steps), by_worker(steps.workers);
    double length = 0;
    for (std::uint64_t step = 0; step < steps.steps; ++step) {
      std::vector<int> shares(steps.workers);
      for (std::uint64_t worker = 0; worker < steps.workers; ++worker) {
        const worker::Order order = steps.Share(step, worker);
        for (std::uint64_t i = 0; i < order.count; ++i) {
          ++times_given.at(order.first + i * order.stride);
          ++shares[worker], ++by_worker[worker], ++by_step[step];
        }
      }
      ASSERT_LE(Spread(shares), 1);
      length += std::ranges::max(shares);
    }
    ASSERT_THAT(times_given, testing::Each(1));
    ASSERT_LE(std::max(Spread(by_step), Spread(by_worker)), 1);
    ASSERT_NEAR(1 + steps.Rounding(), length * steps.workers / tasks, 1e-9);
  }
}

}  // namespace
