// reverbmp under a real mpirun.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "run/host/syscalls.h"
#include "run/record/identity.h"
#include "run/record/run_reader.h"
#include "tests/support/records.h"

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Mpirun : public testing::Test {
 protected:
  support::Outcome Launch(int ranks, const std::string& arguments,
                          const std::string& launcher_flags = "--bind-to none",
                          const std::string& prefix = "") const {
    return folder.Shell(fmt::format(
        "{} {} --allow-run-as-root -n {} --hostfile {} --mca pml ob1 --mca btl self,vader {} "
        "reverbmp --json run.json {}",
        prefix, support::Quote(record::BuildLauncher()), ranks,
        support::Quote(support::SourcePath("hostfiles/mf")), launcher_flags, arguments));
  }

  record::Run RecordOf(const support::Outcome& outcome) const {
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return record::ReadFile(folder.path() / "run.json", record::Detail::kWhole).at(0);
  }

  static std::string Reference(const std::string& name) {
    return support::Quote(support::DataPath("reference/" + name + ".in"));
  }

  const support::Scratch folder;
};

TEST_F(Mpirun, EveryRankCountGivesTheReferenceChecksumInTheSameBits) {
  std::map<std::string, double> cases = {{"--preset standard --pings 1", 1.0896289133919101},
                                         {"--preset large --pings 1", 1.0653760739669087}};
  for (const std::string name : {"low_frequency", "high_frequency", "near_cutoff", "quick"}) {
    cases[Reference(name)] = nlohmann::json::parse(
        support::ReadText(support::DataPath("reference/" + name + ".json")))["checksum"];
  }
  for (const auto& [arguments, expected] : cases) {
    std::set<double> checksums;
    for (const int ranks : {1, 2, 3, 5}) {
      const record::Run run = RecordOf(Launch(ranks, arguments));
      EXPECT_EQ(run.n, ranks);
      EXPECT_EQ(run.verified, true);
      checksums.insert(run.checksum.value());
    }
    EXPECT_THAT(checksums, testing::ElementsAre(testing::DoubleNear(expected, 1e-9))) << arguments;
  }
}

TEST_F(Mpirun, EveryModeGivesOneChecksumEvenWithMoreWorkersThanTasks) {
  std::set<double> checksums;
  for (const char* dispatch : {"dynamic", "static", "rounds"}) {
    for (const auto& [wait, cells] : {std::pair{"spin", 7}, {"yield", 1000}, {"sleep", 100}}) {
      const record::Run run =
          RecordOf(Launch(5, fmt::format("{} --dispatch {} --wait {} --cells_per_task {}",
                                         Reference("near_cutoff"), dispatch, wait, cells)));
      std::int64_t tasks = 0;
      for (const record::Rank& rank : run.ranks) tasks += rank.tasks;
      EXPECT_EQ(tasks, (29 * 51 + cells - 1) / cells);
      checksums.insert(run.checksum.value());
    }
  }
  EXPECT_EQ(checksums.size(), 1);
}

TEST_F(Mpirun, PrintsTheKnownLinesAndEndsWithTheSkew) {
  const auto outcome = Launch(3, "--pings 8 --curve curve.csv");
  EXPECT_THAT(outcome.out, ContainsRegex("\nWall time: [0-9]+\\.[0-9]{3} min\n"
                                         "CPU time: [0-9]+\\.[0-9]{3} min\n"));
  EXPECT_THAT(outcome.out, HasSubstr("(verified)"));
  EXPECT_THAT(outcome.out, ContainsRegex("\nSkew between ranks: [^\n]*\n$"));
  EXPECT_EQ(support::CountOccurrences(folder.Read("curve.csv"), "\n"), 257);

  const record::Run run = RecordOf(outcome);
  EXPECT_EQ(run.cpu, run.ranks.at(0).cpu);
  EXPECT_EQ(run.mpi_yields, false);
  EXPECT_EQ(run.ranks.at(2).cpu_share.size(), 16);
  EXPECT_THAT(outcome.out, HasSubstr(fmt::format("Scheduler: {}\n", run.scheduler)));

  folder.Write("mail.txt", outcome.out);
  const auto pasted = folder.Shell("reverb-collect --runs mail.txt");
  EXPECT_EQ(pasted.err, "");
  EXPECT_THAT(pasted.out, HasSubstr(run.workload.id));
}

TEST_F(Mpirun, AppendsToARecordFile) {
  folder.Write("results/runs.jsonl", "");
  folder.Shell("for i in 1 2; do reverbmp --pings 1 --json results/runs.jsonl; done");
  EXPECT_EQ(support::Records(folder).size(), 2);
}

TEST_F(Mpirun, TheWorkOfAPresetKeepsItsId) {
  // A new id would part new timings from stored ones. Only a new workload version may do that.
  EXPECT_EQ(RecordOf(Launch(2, "--cells_per_task 500")).workload.id, "86ba75ab3176d6ff");
}

TEST_F(Mpirun, TheTraceHasEveryTaskOnceOnUnbrokenTracks) {
  RecordOf(Launch(3, "--pings 4 --trace trace.json"));
  std::multiset<int> tasks;
  std::map<int, double> reached;
  const auto trace = nlohmann::json::parse(folder.Read("trace.json"));
  for (const auto& event : trace["traceEvents"]) {
    if (event["ph"] != "X" || event["pid"] != 1) continue;
    EXPECT_NEAR(event["ts"], reached[event["tid"]], 0.01);
    reached[event["tid"]] = event["ts"].get<double>() + event["dur"].get<double>();
    if (event["cat"] != "task") continue;
    tasks.insert(event["args"]["task"].get<int>());
    EXPECT_TRUE(host::AllowedCpus(0)[event["args"]["cpu"]]);
  }
  EXPECT_EQ(reached.size(), 3);
  EXPECT_THAT(tasks, testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

TEST_F(Mpirun, APinnedRankStillCountsTheLaunchersCpus) {
  const record::Run run = RecordOf(Launch(1, "--pings 1", "--bind-to hwthread"));
  EXPECT_EQ(run.cpus, host::AllowedCpus(0).count());
  EXPECT_EQ(run.bind, run.cpus > 1 ? record::Bind::kCores : record::Bind::kNone);
}

TEST_F(Mpirun, AnAffinityMaskLowersTheCpuCount) {
  const int cpu = host::CurrentCpu().value();
  const char* tool = host::NativeKernel().Facts().os == "Linux" ? "taskset -c" : "cpuset -l";
  const record::Run run =
      RecordOf(Launch(2, "--pings 1", "--bind-to none", fmt::format("{} {}", tool, cpu)));
  EXPECT_EQ(run.cpus, 1);
  EXPECT_EQ(run.bind, record::Bind::kNone);
  EXPECT_NEAR(run.ideal.value() / run.budget.value().useful, 2, 1e-6);
}

TEST_F(Mpirun, RecordsThatMpiYields) {
  const auto outcome = Launch(2, "--pings 1", "--bind-to none --mca mpi_yield_when_idle 1");
  EXPECT_EQ(RecordOf(outcome).mpi_yields, true);
  EXPECT_THAT(outcome.err, HasSubstr("yielding"));
}

TEST_F(Mpirun, BadInputIsReportedOnceWithoutAnAbort) {
  folder.Write("bad.in", "pings = 1\ncolour = red\n");
  for (const auto& [arguments, message, status] : {
           std::tuple{"bad.in", "bad.in:2: unknown key 'colour'", 1},
           {"absent.in", "absent.in: cannot read", 1},
           {"--frequency_hz 5", "no trapped mode", 2},
           {"--curve ./run.json", "named twice", 1},
           {"--colour red", "--colour", 2},
           {"--curve no/such/folder.csv", "cannot write no/such/folder.csv", 1},
       }) {
    const auto outcome = Launch(3, arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_EQ(support::CountOccurrences(outcome.err, message), 1) << outcome.err;
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("MPI_ABORT")));
  }
}

TEST_F(Mpirun, ARankThatIsRefusedMemoryIsReportedOnce) {
  const auto outcome = Launch(2, "--range_bins 65536 --bearing_sectors 8192", "--bind-to none",
                              "ulimit -v 3000000;");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(support::CountOccurrences(outcome.err, "too large for memory"), 1) << outcome.err;
}

}  // namespace
