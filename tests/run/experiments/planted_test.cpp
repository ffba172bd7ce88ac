// Each planted cause, from its script to the report's sentence.

#include "tests/run/experiments/fixture.h"

namespace experiments {
namespace {

class Planted : public Experiment {
 protected:
  /// Whatever else runs on the machine is a true cause too, and may outweigh the planted one. Then
  /// the report must own up to it. What a hypervisor takes can go unseen, hence the further tries.
  void ExpectSentence(const std::string& name, const std::string& sentence,
                      const std::string& arguments = "") {
    for (int attempt = 0; attempt < 3; ++attempt) {
      remove_all(folder.path() / ("results-planted-" + name));
      const auto runs = Runs("planted-" + name, "--seconds 0.4 " + arguments);
      ASSERT_THAT(runs, SizeIs(2)) << "the cause and its control";
      const std::string report = Unfolded(outcome.out);
      if (report.find(sentence) != std::string::npos) return;
      if (std::ranges::any_of(runs, [](const record::Run& run) {
            return run.load == 0 && run.budget.value().other > 0.3 * run.wall.value();
          })) {
        ASSERT_THAT(report, HasSubstr("Other processes disturbed"));
        GTEST_SKIP() << "other processes hid the planted cause";
      }
    }
    FAIL() << "no '" << sentence << "' in\n" << outcome.out;
  }

  bool HasSlices() const {
    return folder.Shell("reverb-sweep --dry-run --variant slice=3ms -- true").status == 0;
  }
};

TEST_F(Planted, UnequalSharesAreNotBlamedOnTheBoss) {
  ExpectSentence("shares", "waiting for slower ones: the ranks got unequal shares");
  EXPECT_THAT(Unfolded(outcome.out), Not(HasSubstr("boss that was not running")));
  for (const record::Run& run : support::Records(folder, "results-planted-shares")) {
    EXPECT_EQ(run.ranks.front().last_cpu == run.ranks.back().last_cpu, run.n > run.cpus);
  }
}

TEST_F(Planted, ABossThatWaitsForItsCpu) {
  if (!HasSlices()) GTEST_SKIP() << "this kernel has no slices for one process";
  ExpectSentence("waiting", "went to workers waiting for a boss that was not running");
}

TEST_F(Planted, AnotherProcess) { ExpectSentence("other", "% of the CPU went to other processes"); }

TEST_F(Planted, TooFewTasks) {
  ExpectSentence("tail", "went to workers that had run out of tasks", "--task-ms 10,330");
}

TEST_F(Planted, ABossAsleepOnItsOwnCpu) {
  ExpectSentence("idle", "stayed idle, as the boss slept on a CPU of its own");
}

}  // namespace
}  // namespace experiments
