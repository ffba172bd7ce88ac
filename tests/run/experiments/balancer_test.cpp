// balancer.sh on fake kernel trees: no setting of this machine changes.

#include <fmt/format.h>

#include <map>

#include "run/base/text.h"
#include "run/record/write.h"
#include "tests/run/experiments/fixture.h"
#include "tests/support/fake_trees.h"

namespace experiments {
namespace {

class Balancer : public Experiment {
 protected:
  void Run(const std::string& arguments) {
    outcome = folder.Shell(
        Line("balancer", program_ + "--debugfs tree/sys/kernel/debug --seconds 0.01 " + arguments));
  }

  void AddSysctl(const std::string& name, int value) {
    folder.Write("tree/sysctl/" + name, fmt::format("int rw {}", value));
  }

  struct Loss {
    double crowded;      ///< At cpus+1 ranks.
    double fitting = 0;  ///< At cpus ranks.
    double spread = 0.001;
  };

  /// Puts six rounds with each variant's loss in place of the one that was run: real ones would
  /// take minutes to settle. The same runs under 4BSD make another scheduler the baseline.
  void MakeUp(const std::map<std::string, Loss>& losses, bool also_4bsd = false) {
    std::string lines;
    for (record::Run run : support::Records(folder, "results-balancer")) {
      if (run.sweep.value().round > 0) continue;
      const Loss loss = losses.at(run.variant.substr(run.variant.rfind('.') + 1));
      const bool overloaded = run.n > run.cpus;
      const double ideal =
          overloaded ? (*run.cpus + 1.0) / *run.cpus / *run.cpus : 1.0 / (*run.cpus - 1);
      const std::string id = run.run_id;
      for (int round = 0; round < 6; ++round) {
        const double noise = (round % 2 == 0 ? 1 : -1) * (overloaded ? loss.spread : 0.001);
        run.run_id = id + std::to_string(round);
        run.sweep.value().round = round;
        run.budget = {.useful = record::Seconds(10)};
        run.ideal = run.budget->useful * ideal;
        run.wall = *run.ideal * (1 + noise + (overloaded ? loss.crowded : loss.fitting));
        lines += record::ToJsonLine(run);
        if (!also_4bsd || run.variant != "default") continue;
        record::Run other = run;
        other.run_id += "b";
        other.scheduler = "4BSD";
        other.host.value().boot_id = "another";
        other.sweep.value().id += "b";
        lines += record::ToJsonLine(other);
      }
    }
    folder.Write("results-balancer/runs.jsonl", lines);
  }

 private:
  const std::string program_ = OnFakeKernel();
};

TEST_F(Balancer, TriesTheTunablesOnlyAfterALossAndSaysWhichRemoveIt) {
  support::FakeFreeBsdTree(folder, 14);
  AddSysctl("kern.sched.balance_interval", 13);
  AddSysctl("kern.sched.steal_thresh", 2);
  AddSysctl("kern.sched.always_steal", 0);
  AddSysctl("kern.sched.affinity", 1);
  Run("");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err.substr(0, outcome.err.find("[1/")),
              HasSubstr("\n  kern.sched.balance_interval=1, now 13\n"
                        "  kern.sched.steal_thresh=1, now 2\n"
                        "  kern.sched.always_steal=1, now 0\n"
                        "  kern.sched.affinity=0, now 1\n"));
  EXPECT_THAT(outcome.out, HasSubstr("It is unclear whether there is a loss"));

  MakeUp({{"default", {0.005}}});
  Run("");
  EXPECT_THAT(outcome.out, HasSubstr("there is no loss to remove"));
  EXPECT_THAT(outcome.err, HasSubstr("No tunable was changed"));

  MakeUp({{"default", {0.18}}});
  Run("");
  EXPECT_EQ(folder.Read("tree/sysctl/kern.sched.balance_interval"), "int rw 13");

  MakeUp({{"default", {0.18}},
          {"balance_interval=1", {0.005}},
          {"affinity=0", {.crowded = 0.18, .fitting = 0.18}},
          {"steal_thresh=1", {0.10}},
          {"always_steal=1", {.crowded = 0.02, .spread = 0.2}}},
         /*also_4bsd=*/true);
  Run("");
  EXPECT_THAT(outcome.out, testing::ContainsRegex(
                               "As it is, it takes 18.0% [^\n]* longer than a fair scheduler.\n"
                               "These remove the loss:\n"
                               "  kern.sched.balance_interval=1 +0.5% [^\n]*\n"
                               "These hide it[^\n]*\n"
                               "  kern.sched.affinity=0 +0.0% [^\n]*\n"
                               "These do not remove it:\n"
                               "  kern.sched.steal_thresh=1 +10.0% [^\n]*less than before\n"
                               "These are unclear[^\n]*\n"
                               "  kern.sched.always_steal=1 "))
      << outcome.err;
  EXPECT_EQ(folder.Read("results-balancer/balancer.txt"), outcome.out);
}

TEST_F(Balancer, KnowsTheNewerLayoutAnd4BsdAndNeedsRoot) {
  support::FakeFreeBsdTree(folder, 16);
  AddSysctl("kern.sched.ule.balance", 1);
  Run("--dry-run");
  EXPECT_THAT(outcome.out, HasSubstr("sysctl kern.sched.ule.balance=0")) << outcome.err;

  support::FakeFreeBsdTree(folder, 16, "4BSD");
  AddSysctl("kern.sched.ule.balance", 1);
  Run("--dry-run");
  EXPECT_THAT(outcome.out, HasSubstr("sysctl kern.sched.4bsd.ipiwakeup.enabled=0")) << outcome.err;
  EXPECT_THAT(outcome.out, Not(HasSubstr("kern.sched.ule")));
  folder.Write("tree/not-root", "");
  Run("");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("balancer.sh: needs root"));
}

TEST_F(Balancer, SetsLinuxsThroughDebugfsAndPutsThemBack) {
  support::FakeLinuxTree(folder);
  Run("");
  EXPECT_THAT(outcome.err, HasSubstr("Mount debugfs"));
  folder.Write("tree/sys/kernel/debug/sched/nr_migrate", "32\n");
  folder.Write("tree/sys/kernel/debug/sched/features", "NO_LB_MIN\n");
  Fake("witness", R"(cat tree/sys/kernel/debug/sched/* | xargs >>seen; exec "$@")");
  Run("--anyway -n 1 --mpirun-args witness");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(
      base::SplitCopy(folder.Read("seen"), "\n"),
      testing::UnorderedElementsAre("NO_LB_MIN 32", "NO_LB_MIN 32", "LB_MIN 32", "NO_LB_MIN 128"));
  EXPECT_EQ(folder.Read("tree/sys/kernel/debug/sched/features") +
                folder.Read("tree/sys/kernel/debug/sched/nr_migrate"),
            "NO_LB_MIN\n32\n");
}

}  // namespace
}  // namespace experiments
