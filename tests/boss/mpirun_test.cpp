#include "tests/boss/mpirun.h"

#include <nlohmann/json.hpp>
#include <set>

#include "run/base/text.h"
#include "run/host/syscalls.h"

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

double ReferenceChecksum(const std::string& name) {
  return nlohmann::json::parse(
      support::ReadText(support::DataPath("reference/" + name + ".json")))["checksum"];
}

TEST_F(Mpirun, EveryRankCountGivesTheReferenceChecksumInTheSameBits) {
  for (const std::string name : {"low_frequency", "high_frequency", "near_cutoff"}) {
    std::set<double> checksums;
    for (const int ranks : {1, 2, 3, 5}) {
      const record::Run run = RecordOf(Launch(ranks, Reference(name)));
      EXPECT_EQ(run.n, ranks);
      EXPECT_EQ(run.verified, true);
      checksums.insert(run.checksum.value());
    }
    EXPECT_THAT(checksums, testing::ElementsAre(testing::DoubleNear(ReferenceChecksum(name), 1e-9)))
        << name;
  }
}

TEST_F(Mpirun, ThePresetsKeepTheirChecksumsAndIds) {
  const auto run = [&](const std::string& arguments) {
    return RecordOf(Launch(3, "--wait sleep " + arguments));
  };
  EXPECT_NEAR(run("--preset standard --pings 1").checksum.value(), 1.0896289133919101, 1e-9);
  EXPECT_NEAR(run("--preset large --pings 1").checksum.value(), 1.0653760739669087, 1e-9);
  const record::Run quick = run("--cells_per_task 500");
  EXPECT_NEAR(quick.checksum.value(), ReferenceChecksum("quick"), 1e-9);
  // A new id would part new timings from stored ones. Only a new workload version may do that.
  EXPECT_EQ(quick.workload.id, "86ba75ab3176d6ff");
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
  EXPECT_EQ(run.cpu_of, record::CpuOf::kBoss);
  EXPECT_EQ(run.mpi_yields, false);
  EXPECT_THAT(outcome.out, HasSubstr("mpi_yields=0"));
  for (const auto line : base::Split(outcome.out, "\n")) EXPECT_LE(line.size(), 72) << line;
  EXPECT_EQ(run.ranks.at(2).cpu_share.size(), 16);
  EXPECT_THAT(outcome.out, HasSubstr(fmt::format("Scheduler: {}\n", run.scheduler)));

  folder.Write("mail.txt", outcome.out);
  const auto pasted = folder.Shell("reverb-collect --runs mail.txt");
  EXPECT_EQ(pasted.err, "");
  EXPECT_THAT(pasted.out, HasSubstr(run.workload.id));
}

TEST_F(Mpirun, TheHelpFitsAScreenAndTheFullHelpHasTheKeys) {
  const std::string help = folder.Shell("reverbmp --help").out;
  EXPECT_LE(support::CountOccurrences(help, "\n"), 23);
  EXPECT_THAT(help, HasSubstr("--steps"));
  EXPECT_THAT(folder.Shell("reverbmp --help-all").out, HasSubstr("--lambert_db"));
}

TEST_F(Mpirun, AFullOrClosedStandardOutputLosesNoRecord) {
  folder.Write("results/runs.jsonl", "");
  const std::string run = "reverbmp --pings 1 --json results/runs.jsonl ";
  const auto full = folder.Shell(run + ">/dev/full");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("cannot write to standard output"));
  EXPECT_EQ(folder.Shell(run + ">&- 2>&-").status, 0);
  EXPECT_EQ(support::Records(folder).size(), 2);
}

TEST_F(Mpirun, AppendsToARecordFile) {
  folder.Write("results/runs.jsonl", "");
  folder.Shell("for i in 1 2; do reverbmp --pings 1 --json results/runs.jsonl; done");
  EXPECT_EQ(support::Records(folder).size(), 2);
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
  folder.Write("empty.in", "");
  for (const auto& [arguments, message, status] : {
           std::tuple{"bad.in", "bad.in:2: unknown key 'colour'", 1},
           {"absent.in", "absent.in: cannot read", 1},
           {"--frequency_hz 5", "no trapped mode", 2},
           {"empty.in", "empty.in: the file sets no key", 1},
           {"--steps 3", "add --dispatch lockstep", 2},
           {"--dispatch lockstep --steps 0", "--steps is", 2},
           {"--dispatch lockstep --steps 5 --pings 1", "more than the work's 4 tasks", 2},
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
