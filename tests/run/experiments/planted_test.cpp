// Each planted cause, from its script to the report's sentence.

#include "tests/run/experiments/fixture.h"

namespace experiments {
namespace {

constexpr const char* kOtherProcesses = "% of the CPU went to other processes";

class Planted : public Experiment {
 protected:
  /// Whatever else runs on the machine is a true cause too. So after a disturbed run the report may
  /// name that, or none, but it must name one of them.
  void ExpectSentence(const std::string& name, const std::string& sentence,
                      const std::string& arguments = "") {
    const auto runs = Runs("planted-" + name, "--seconds 0.4 " + arguments);
    ASSERT_THAT(runs, SizeIs(2)) << "the cause and its control";
    const bool disturbed = std::ranges::any_of(runs, [](const record::Run& run) {
      return run.load == 0 && run.budget.value().other > 0.1 * run.wall.value();
    });
    if (disturbed) {
      EXPECT_THAT(Unfolded(outcome.out),
                  testing::AnyOf(HasSubstr(sentence), HasSubstr(kOtherProcesses),
                                 HasSubstr("cause is not known")));
    } else {
      EXPECT_THAT(Unfolded(outcome.out), HasSubstr(sentence));
    }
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

TEST_F(Planted, AnotherProcess) { ExpectSentence("other", kOtherProcesses); }

TEST_F(Planted, TooFewTasks) {
  ExpectSentence("tail", "went to workers that had run out of tasks", "--task-ms 2,330");
}

TEST_F(Planted, ABossAsleepOnItsOwnCpu) {
  ExpectSentence("idle", "stayed idle, as the boss slept on a CPU of its own");
}

}  // namespace
}  // namespace experiments
