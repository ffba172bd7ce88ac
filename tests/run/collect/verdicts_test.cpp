// Records with known answers: tests/data/records/README.md has the cases.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "run/analysis/analysis.h"
#include "run/analysis/stopping.h"
#include "run/base/text.h"
#include "tests/run/collect/made_up.h"

namespace made_up {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

std::string Stored(const std::string& name) {
  return support::ReadText(support::DataPath("records/" + name));
}

json JsonOf(const std::string& records, const std::string& flags = "") {
  return json::parse(Collect(records, "--format json " + flags).out);
}

std::string FindingOf(const std::string& records, const std::string& flags = "") {
  const std::string report = Collect(records, flags).out;
  const std::string finding = report.substr(0, report.find("\n\n"));
  EXPECT_LT(std::ranges::count(finding, '\n'), 5) << finding;
  return Flowed(finding);
}

std::vector<analysis::Comparison> WithMOfOne(const std::string& name) {
  analysis::Grouper grouper;
  for (auto& run :
       record::ReadFile(support::DataPath("records/" + name), record::Detail::kWithoutRanks))
    grouper.Add(run);
  return analysis::Compare(std::move(grouper).Finish(std::nullopt).front(), {});
}

void ExpectEstimate(const analysis::Estimate& estimate, double value, double low, double high) {
  EXPECT_NEAR(estimate.ratio.value, value, 1e-5);
  EXPECT_NEAR(estimate.ratio.interval.value().low, low, 1e-5);
  EXPECT_NEAR(estimate.ratio.interval.value().high, high, 1e-5);
}

TEST(Verdicts, MatchTheVectorsFromSciPy) {
  const auto first = WithMOfOne("first-run/runs.jsonl");
  ExpectEstimate(*first[0].overload->rest, 1.13276, 1.04828, 1.21938);
  ExpectEstimate(*first[1].overload->rest, 1.78246, 1.73865, 1.82685);
  const auto abba = WithMOfOne("abba.jsonl");
  ExpectEstimate(abba[0].overload->measured, 0.99700, 0.99559, 0.99841);
  ExpectEstimate(abba[1].overload->measured, 1.05000, 1.04852, 1.05148);
  ExpectEstimate(*abba[0].overload->rest, 1.00091, 1.00077, 1.00105);
  ExpectEstimate(*abba[1].overload->rest, 1.05412, 1.05397, 1.05427);
  ExpectEstimate(abba[3].Ranked(), 1.05316, 0.98771, 1.12295);
  ExpectEstimate(*abba[3].of_overloads, 1.05316, 1.05295, 1.05337);
}

TEST(Verdicts, OfTheStoredCases) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases = {
      {"first-run/runs.jsonl",
       {"slice=100ms took 78% (71-85%) longer than a fair", "EEVDF took 13%",
        "boss that was not running"}},
      {"abba.jsonl", {"ULE took 5.4%", "4BSD was fair", "The overload cost ULE 5.3%"}},
      {"faster-but-unfair.jsonl", {"ULE took 27%"}},
      {"cpus-256.jsonl", {"With 272 ranks on 256 CPUs, ULE took 18%"}},
      {"boss-had-its-share.jsonl",
       {"30% of the CPU went to workers waiting; the cause is not known"}},
      {"boss-was-absent.jsonl", {"waiting for a boss that was not running"}},
      {"worst-case.jsonl", {"Under 4BSD at n = 17"}},
      {"patched.jsonl", {"ULE [patched] at n = 17 took 8.3% (1.9-14.3%) less time than ULE."}}};
  for (const auto& [name, parts] : cases) {
    ExpectSays(FindingOf(Stored(name)), parts);
    ExpectSays(FindingOf(Stored(name), "--runs | reverb-collect -"), parts);
  }
  EXPECT_THAT(Collect(Stored("faster-but-unfair.jsonl")).out, Not(HasSubstr("faster")));
  ExpectSays(Collect(Stored("worst-case.jsonl")).out, {"The worst case is 4BSD"});
  ExpectSays(Collect(Stored("stray-process.jsonl")).out,
             {"Other processes disturbed", "1.00 CPUs"});
  const json overloads = JsonOf(Stored("cpus-256.jsonl"))["overloads"];
  EXPECT_EQ(overloads[0]["verdict"], "fair");
  EXPECT_EQ(overloads[1]["verdict"], "loses");
  EXPECT_EQ(overloads[1]["over"]["n"], 256);
  for (const char* name : {"two-machines.jsonl", "two-sockets.jsonl"}) {
    for (const char* flags : {"", "--runs | reverb-collect -"}) {
      const json report =
          json::parse(Collect(Stored(name), std::string(flags) + " --format json").out);
      EXPECT_EQ(report["groups"].size(), 2) << name;
      EXPECT_EQ(report["comparisons"].size(), 0) << name;
    }
  }
}

TEST(Verdicts, OfTheProbeOnFreeBsdWithStepsOfTenSeconds) {
  std::string records;
  std::istringstream table(Stored("freebsd/probe.tsv"));
  for (std::string line; std::getline(table, line);) {
    const base::Strings cells = base::SplitCopy(line, "\t");
    if (cells[6] != "rounds" || cells[7] != "10") continue;
    const auto seconds = [&](int column) { return record::Seconds(std::stod(cells[column])); };
    record::Run run = ReverbRun(cells[0], std::stoi(cells[5]), seconds(10).count());
    run.cpus = 16;
    run.dispatch = record::Dispatch::kLockstep;
    run.steps = std::stoi(cells[8]);
    run.tasks.reset();
    run.budget = {.useful = seconds(12),
                  .boss = seconds(11),
                  .waiting = 16 * seconds(10) - seconds(11) - seconds(12)};
    run.ideal = record::IdealWall(seconds(12), *record::ContentionOf(run));
    run.skew = (seconds(14) - seconds(13)) / (16 * seconds(10) / *run.n);
    records += record::ToJsonLine(run);
  }
  ExpectSays(FindingOf(records),
             {"In lock-step (steps of 10 s) with 17 ranks on 16 CPUs, ULE took 21%",
              "4BSD was fair", "The overload cost ULE 19%", "unequal shares"});
}

TEST(Verdicts, AnUnclearOneSaysWhatWouldSettleIt) {
  const auto report = [](int repeats, double crowded) {
    std::string records;
    for (int i = 0; i < repeats; ++i)
      records += FiveRuns("ULE", 2, 4) + FiveRuns("ULE", 3, crowded);
    return FindingOf(records);
  };
  ExpectSays(report(1, 3.03), {"which is unclear", "About 3 more runs a side should settle it"});
  ExpectSays(report(2, 3.03), {"ULE was fair"});
  ExpectSays(FindingOf(FiveRuns("ULE", 2, 4.2) + FiveRuns("4BSD", 2, 4)),
             {"which is unclear", "more boots a side"});
  ExpectSays(FindingOf(FiveRuns("ULE", 2, 4.2) + FiveRuns("4BSD", 2, 4), "--boot-noise 0"),
             {"took 5.0% (2.1-8.0%) longer than 4BSD."});
}

TEST(Verdicts, TheFirstRunOfASecondBootTakesNothingAway) {
  std::string records = FiveRuns("ULE", 2, 4) + FiveRuns("ULE", 3, 4);
  for (const int n : {2, 3}) {
    record::Run run = ReverbRun("ULE", n, 5);
    run.host->boot_id = "second";
    records += record::ToJsonLine(run);
  }
  EXPECT_EQ(JsonOf(records)["overloads"][0]["verdict"], "loses");
}

TEST(Verdicts, AStrayRunInTheOtherSidesBootTakesNothingAway) {
  record::Run stray = ReverbRun("4BSD", 2, 4);
  stray.host->boot_id = "ULE";
  const std::string records =
      FiveRuns("ULE", 2, 5) + FiveRuns("4BSD", 2, 4) + record::ToJsonLine(stray);
  EXPECT_EQ(JsonOf(records)["comparisons"][0]["verdict"], "slower");
}

TEST(Verdicts, BootsThatDisagreeAreSaidTo) {
  const auto two_boots = [](double second) {
    const auto later = [](record::Run& run) { run.host->boot_id = "second"; };
    return FiveRuns("ULE", 2, 4) + FiveRuns("ULE", 3, 3.3) + FiveRuns("ULE", 2, 4, later) +
           FiveRuns("ULE", 3, second, later);
  };
  EXPECT_THAT(FindingOf(two_boots(4.5)), HasSubstr("The boots disagree."));
  ExpectSays(Collect(two_boots(4.5)).out, {"from 1.100 to 1.500 for ULE at n = 3"});
  EXPECT_THAT(Collect(two_boots(3.45)).out, Not(HasSubstr("disagree")));
}

TEST(Verdicts, AFairOverloadHidesNoLossThatEveryNHas) {
  ExpectSays(
      FindingOf(FiveRuns("4BSD", 2, 3.08) + FiveRuns("4BSD", 3, 2.3) + FiveRuns("ULE", 2, 4.2) +
                FiveRuns("ULE", 3, 3.08)),
      {"ULE was fair, but took 1.40 times the ideal even at n = 2", "ULE at n = 3 took 34%"});
}

TEST(Verdicts, TheCauseIsTheLossThatGrew) {
  const auto idling = [](record::Run& run) {
    run.budget->idle = record::Seconds(0.6);
    run.budget->waiting -= record::Seconds(0.6);
  };
  // Waiting takes 1 s at both n.
  ExpectSays(FindingOf(FiveRuns("ULE", 2, 4) + FiveRuns("ULE", 3, 3.45, idling)),
             {"9% of the CPU stayed idle"});
}

TEST(Verdicts, LengthsOfAStepGetARatioUnderTheirOwnName) {
  const auto in = [](int steps) {
    return [=](record::Run& run) {
      run.dispatch = record::Dispatch::kLockstep;
      run.steps = steps;
    };
  };
  ExpectSays(Collect(FiveRuns("ULE", 2, 4, in(2)) + FiveRuns("ULE", 2, 6, in(20))).out,
             {"Ratios: each step over the first", "1.500"});
}

TEST(Verdicts, DisturbedRunsAreSetApartIfThreeRemain) {
  const auto disturbed_from = [](int round) {
    return FiveRuns("ULE", 2, 4, [=](record::Run& run) {
      if (run.sweep->round >= round) run.budget->other = 0.4 * *run.wall;
    });
  };
  ExpectSays(Collect(disturbed_from(3)).out,
             {"ULE 2 3 3.960", "set apart", "2 of 5 under ULE at n = 2"});
  EXPECT_EQ(JsonOf(disturbed_from(3))["groups"][0]["disturbed"], 2);
  ExpectSays(Collect(disturbed_from(2)).out, {"ULE 2 5 4.000", "runs that were kept"});
  EXPECT_THAT(FindingOf(disturbed_from(2) + FiveRuns("ULE", 3, 3)), HasSubstr("not quiet"));
  EXPECT_THAT(FindingOf(disturbed_from(3) + FiveRuns("ULE", 3, 3)), Not(HasSubstr("not quiet")));
}

Change Scoring(double scale, const std::string& workload = "bench",
               record::Better better = record::Better::kLower) {
  return [=](record::Run& run) {
    run.workload = {.name = workload, .argv = {workload}};
    run.budget.reset();
    run.ideal.reset();
    run.host->boot_id = "one";
    run.metric = {"errors", scale * run.wall->count(), better};
  };
}

TEST(Verdicts, ABaselineOfZeroGetsADifference) {
  const std::string records =
      FiveRuns("4BSD", 2, 4, Scoring(0)) + FiveRuns("ULE", 2, 4, Scoring(1));
  ExpectSays(FindingOf(records), {"scored 4 (3.921-4.079) higher than 4BSD, which is worse"});
  const json comparison = JsonOf(records)["comparisons"][0];
  EXPECT_EQ(comparison["ratio"], nullptr);
  EXPECT_EQ(comparison["verdict"], "slower");
  EXPECT_NEAR(comparison["difference"].get<double>(), 4, 1e-9);
}

TEST(Verdicts, EachMetricAndTheWakeUpDelayHaveTheirOwn) {
  const auto scoring = [](double rate, double delay) {
    return [=](record::Run& run) {
      Scoring(rate, "bench", record::Better::kHigher)(run);
      run.metrics = {*run.metric, {"p99", delay * run.wall->count(), record::Better::kLower}};
      run.probes = {record::Probe::kLatency};
      run.wakeup = {.p99 = delay * *run.wall / 1000};
    };
  };
  const std::string records =
      FiveRuns("4BSD", 2, 4, scoring(1, 1)) + FiveRuns("ULE", 2, 4, scoring(1.1, 3));
  for (const char* flags : {"", "--runs | reverb-collect -"}) {
    ExpectSays(FindingOf(records, flags),
               {"scored 10%", "which is better", "3.0 times the wake-up delay", "Its p99 was 200%",
                "which is worse"});
  }
  EXPECT_EQ(JsonOf(records)["m"], 3);
}

TEST(Verdicts, DearerTasksAreNamedWhenTheWorkGrew) {
  const auto grown = [](record::Kind kind, double growth, double rest = 1) {
    const auto by = [=](double factor) {
      return [=](record::Run& run) {
        run.kind = kind;
        run.budget->useful *= factor * (1 + 0.001 * run.sweep->round);
        run.ideal = record::IdealWall(run.budget->useful, *record::ContentionOf(run));
      };
    };
    return FiveRuns("ULE", 2, 3.2, by(1)) + FiveRuns("ULE", 3, 2.4 * growth * rest, by(growth));
  };
  ExpectSays(FindingOf(grown(record::Kind::kReverbmp, 1.2)),
             {"ULE took 20%", "The tasks were dearer"});
  ExpectSays(FindingOf(grown(record::Kind::kReverbmp, 1.1, 1.2)),
             {"ULE took 32%", "went to workers waiting"});
  ExpectSays(Collect(grown(record::Kind::kMpi, 1.5)).out,
             {"The ideal does not apply, since the work differs with n"});
  EXPECT_EQ(JsonOf(grown(record::Kind::kMpi, 1.5))["overloads"][0]["verdict"], nullptr);
}

TEST(Verdicts, AProgramsOwnImbalanceIsNotTheSchedulersLoss) {
  const auto finding = [](double busiest, double wall, const std::string& flags = "") {
    const auto dealt = [](double imbalance) {
      return [=](record::Run& run) {
        run.kind = record::Kind::kMpi;
        run.has_boss = false;
        run.budget = {.useful = run.budget->useful};
        run.ideal = run.budget->useful / 2;
        run.ranks.resize(*run.n);
        run.ranks[0].useful = imbalance * run.budget->useful / *run.n;
      };
    };
    return FindingOf(FiveRuns("ULE", 2, 1.5, dealt(1)) + FiveRuns("ULE", 3, wall, dealt(busiest)),
                     flags);
  };
  // Four equal blocks over three ranks.
  ExpectSays(finding(1.5, 2.25), {"the ideal does not apply"});
  ExpectSays(finding(1.5, 2.25, "--runs | reverb-collect -"), {"the ideal does not apply"});
  ExpectSays(finding(1.05, 2.25), {"longer than a fair scheduler would"});
}

TEST(Verdicts, TheFindingSetsSpeedAgainstWakeupDelay) {
  const auto waking = [](double p99) {
    return [=](record::Run& run) {
      run.probes = {record::Probe::kLatency};
      run.wakeup = {.p99 = p99 * *run.wall};
      run.host->boot_id = "one";
    };
  };
  ExpectSays(
      FindingOf(FiveRuns("4BSD", 2, 4, waking(0.00095)) + FiveRuns("ULE", 2, 3.8, waking(0.003))),
      {"took 5.0%", "less time than 4BSD. ULE had 3.0 times the wake-up delay of 4BSD"});
  ExpectSays(FindingOf(FiveRuns("4BSD", 2, 4, waking(0.03)) + FiveRuns("ULE", 2, 3, waking(0.04)) +
                       FiveRuns("CFS", 2, 4, waking(0.001))),
             {"ULE at n = 2 took 24%", "CFS at n = 2 had 0.033 times the wake-up delay"});
}

TEST(Verdicts, TheFindingUsesWhatAWatcherSaw) {
  const auto watched = [](record::Run& run) {
    run.idle_while_waiting = record::Seconds(2.5);
    run.shared_cpu = {.longest = record::Seconds(1.5)};
  };
  ExpectSays(
      FindingOf(FiveRuns("ULE", 2, 3.2, watched) + FiveRuns("ULE", 3, 4, watched)),
      {"A CPU stood idle for 2.5 s while work waited; two threads shared one for up to 1.5 s"});
  ExpectSays(FindingOf(FiveRuns("4BSD", 2, 4, watched) + FiveRuns("ULE", 2, 3, watched)),
             {"Under 4BSD at n = 2, a CPU stood idle"});
}

TEST(Verdicts, ManyLongNamedRowsStillMakeFiveLines) {
  std::string records;
  for (int row = 0; row < 9; ++row) {
    const auto variant = [=](record::Run& run) {
      run.variant = fmt::format("sysctl:kern.sched.ule.balance_interval={}", row);
    };
    records +=
        FiveRuns("ULE", 2, 3.2, variant) + FiveRuns("ULE", 3, row < 3 ? 2.3 : 3 + row, variant);
  }
  ExpectSays(FindingOf(records),
             {"balance_interval=8 took", "of 8 other rows, 5 lost and 3 proved fair"});
}

TEST(Verdicts, SeveralWorkloadsOpenWithOneTableThatPointsOneWay) {
  using record::Better;
  std::string records;
  for (const auto& [name, better, scale] :
       {std::tuple("build", Better::kLower, 1.25), std::tuple("db", Better::kHigher, 1.25),
        std::tuple("video", Better::kLower, 1.01)}) {
    records += FiveRuns("4BSD", 2, 4, Scoring(1, name, better)) +
               FiveRuns("ULE", 2, 4, Scoring(scale, name, better));
  }
  const std::string report = Flowed(Collect(records).out);
  EXPECT_THAT(report, testing::StartsWith("Cost over 4BSD"));
  ExpectSays(report, {"build 2 1.250 loss db 2 0.800 win video 2 1.010 unclear",
                      "ULE: 1 win, 1 loss, 1 unclear"});
  records += FiveRuns("ULE", 2, 4, [](record::Run& run) { run.status = record::Status::kTimeout; });
  ExpectSays(Collect(records).out, {"1 unclear, 5 runs left out"});
}

TEST(FailIfSlower, ExitsWithThreeOnlyForAClearAndLargeLoss) {
  const auto status = [](double scale, const std::string& flags) {
    return Collect(FiveRuns("4BSD", 2, 4, Scoring(1)) + FiveRuns("ULE", 2, 4, Scoring(scale)),
                   "--fail-if-slower " + flags)
        .status;
  };
  EXPECT_EQ(status(1.2, "10"), 3);
  EXPECT_EQ(status(1.2, "25%"), 0);
  EXPECT_EQ(status(1.2, "10 --baseline ULE"), 0);
  EXPECT_EQ(status(1.02, "0"), 0);
  EXPECT_EQ(status(1.2, "ten"), 2);
  const auto alone = Collect(FiveRuns("ULE", 2, 4), "--fail-if-slower 5");
  ExpectSays(alone.err, {"nothing to judge"});
  EXPECT_EQ(alone.status, 1);
  EXPECT_EQ(Collect(Stored("abba.jsonl"), "--fail-if-slower 2").status, 3);
  EXPECT_EQ(Collect(Stored("abba.jsonl"), "--fail-if-slower 6").status, 0);
}

TEST(UntilClear, GoesOnWhileTheVerdictAgainstTheIdealIsUnclear) {
  const auto runs = [](int n, double mean) {
    std::vector<record::Run> made;
    for (int round = 0; round < 5; ++round) {
      made.push_back(ReverbRun("ULE", n, mean * (0.98 + 0.01 * round)));
      made.back().sweep = {
          .id = "one", .round = round, .rule = record::StoppingRule::kUntilClear, .comparisons = 1};
    }
    return made;
  };
  // Both are clearly faster than n = 2.
  EXPECT_FALSE(analysis::IsSettled(runs(3, 3.06), runs(2, 4)));
  EXPECT_TRUE(analysis::IsSettled(runs(3, 3.6), runs(2, 4)));
}

}  // namespace
}  // namespace made_up
