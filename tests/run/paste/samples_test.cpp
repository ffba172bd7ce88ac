// The files in tests/data/timings, against expected.tsv.
#include <filesystem>
#include <map>
#include <sstream>

#include "tests/run/paste/reading.h"
#include "tests/support/shell.h"

namespace paste {
namespace {

struct ExpectedRun {
  std::string scheduler, n, wall, cpu, metric;
};

std::string Sample(const std::string& name) {
  return support::ReadText(support::DataPath("timings/" + name));
}

/// By file name, with an empty list for a sample that has no rows.
std::map<std::string, std::vector<ExpectedRun>> ExpectedRuns() {
  std::map<std::string, std::vector<ExpectedRun>> runs;
  for (const std::string folder : {"", "more/"}) {
    std::istringstream table(Sample(folder + "expected.tsv"));
    std::string line;
    std::getline(table, line);
    while (std::getline(table, line)) {
      std::istringstream cells(line);
      std::string file;
      ExpectedRun run;
      for (std::string* cell : {&file, &run.scheduler, &run.n, &run.wall, &run.cpu, &run.metric}) {
        std::getline(cells, *cell, '\t');
      }
      runs[folder + file].push_back(run);
    }
    for (const auto& entry :
         std::filesystem::directory_iterator(support::DataPath("timings/" + folder))) {
      if (entry.is_regular_file()) runs.try_emplace(folder + entry.path().filename().string());
    }
    runs.erase(folder + "expected.tsv");
  }
  return runs;
}

void ExpectFigure(double actual, const std::string& expected) {
  EXPECT_NEAR(actual, expected.empty() ? -1 : std::stod(expected), 0.001);
}

TEST(Samples, GiveExactlyTheExpectedRuns) {
  constexpr record::Seconds kAbsent(-1);
  for (const auto& [file, expected] : ExpectedRuns()) {
    const Result result = Read(Sample(file), {});
    ASSERT_EQ(result.timings.size(), expected.size()) << file;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const record::Run& run = result.timings[i].run;
      SCOPED_TRACE(fmt::format("{}:{}", file, result.timings[i].line));
      EXPECT_EQ(run.scheduler + (run.variant == "default" ? "" : run.variant),
                expected[i].scheduler);
      ExpectFigure(run.n.value_or(-1), expected[i].n);
      ExpectFigure(run.wall.value_or(kAbsent).count(), expected[i].wall);
      ExpectFigure(run.cpu.value_or(kAbsent).count(), expected[i].cpu);
      ExpectFigure(run.metric ? run.metric->value : -1, expected[i].metric);
    }
  }
}

TEST(Samples, MakeOnlyTheseRowsOfTheirOwn) {
  const std::map<std::string, std::map<std::string, int>> labelled = {
      {"mpi-equal-repeats.txt", {{"from line 24", 1}}},
      {"more/chrt-taskset.txt", {{"chrt -b 0", 1}, {"taskset -c 0-1", 1}}},
      {"more/feature-switch.txt",
       {{"sched/features=NO_RUN_TO_PARITY", 3}, {"sched/features=RUN_TO_PARITY", 3}}},
      {"more/kernel-named-in-a-sentence.txt", {{"from line 10", 1}}},
      {"more/kernel-release-caption.txt", {{"6.11.4-stock", 3}, {"6.11.4-newidle", 3}}},
      {"more/phoronix.txt", {{"Build System: Ninja", 3}}},
      {"more/workload-captions.md", {{"zstd build", 2}, {"sqlite build", 1}}}};
  std::map<std::string, std::map<std::string, int>> found;
  for (const auto& [file, expected] : ExpectedRuns()) {
    for (const auto& [run, line] : Read(Sample(file), {}).timings) {
      if (const auto name = run.label + run.workload.id; !name.empty()) ++found[file][name];
    }
  }
  EXPECT_EQ(found, labelled);
}

TEST(Samples, SummariesAreCalledSo) {
  EXPECT_THAT(Remarks(Sample("more/mmtests.txt")),
              ElementsAre(Says("4 unreadable", "mmtests is a summary")));
  EXPECT_THAT(Remarks(Sample("more/perf-stat.txt")), ElementsAre(Says("17 warning", "--table")));
}

TEST(Samples, HoldNothingUnreadableButTheAmbiguousOne) {
  for (const auto& [file, expected] : ExpectedRuns()) {
    if (file == "ambiguous.txt" || file == "more/mmtests.txt") continue;
    EXPECT_THAT(Remarks(Sample(file)),
                testing::Each(testing::Not(testing::HasSubstr("unreadable:"))))
        << file;
  }
}

TEST(Samples, ReadAlikeAsOtherProgramsSaveThem) {
  for (const auto& [file, expected] : ExpectedRuns()) {
    const std::string text = Replaced(Sample(file), "\r\n", "\n");
    const std::vector<std::string> rows = Rows(text);
    EXPECT_EQ(Rows("\xEF\xBB\xBF" + Replaced(text, "\n", "\r\n")), rows) << file;
    EXPECT_EQ(Rows(Replaced(text, "\n", "\r")), rows) << file;
    if (file.ends_with(".eml")) continue;
    EXPECT_EQ(Rows("> > " + Replaced(text, "\n", "\n> > ")), rows) << file;
    EXPECT_EQ(Rows(Replaced(text, " ", "\xC2\xA0")), rows) << file;
    EXPECT_EQ(Rows(Replaced(text, "\n", "\x1B[0m \n\x1B[1;32m")), rows) << file;
  }
}

TEST(Samples, AmbiguousFiguresNameTheirCure) {
  EXPECT_THAT(Remarks(Sample("ambiguous.txt")),
              ElementsAre(Says("5 unreadable", "--unit"), Says("5 unreadable", "'498.7'"),
                          Says("9 unreadable", "h:mm or m:ss"), Says("9 unreadable", "'1:41'"),
                          Says("12 unreadable", "--unit")));
  EXPECT_THAT(
      Rows(Sample("ambiguous.txt"), {.unit = Unit::kMinutes}),
      ElementsAre("ULE n=4 wall=30738", "4BSD n=4 wall=29922", "ULE buildworld wall=912 cpu=894"));
}

TEST(Samples, AWholeMailAccountsForEveryWallTime) {
  EXPECT_THAT(
      Remarks(Sample("mpi-oversubscribed.txt")),
      ElementsAre(Says("68 warning", "skew"), Says("95 warning", "5 processes shown, of n = 17"),
                  Says("145 warning", "skew"), Says("158 note", "line 87"),
                  Says("162 note", "line 137"), Says("171 note", "compares"),
                  Says("175 note", "compares"), Says("179 note", "compares")));
}

TEST(Samples, KeepTheirWorkloadsApart) {
  const auto workloads = [](const std::string& file) {
    std::map<std::string, int> counts;
    for (const Timing& timing : Read(Sample(file), {}).timings) ++counts[timing.run.workload.name];
    return counts;
  };
  using testing::Pair;
  EXPECT_THAT(workloads("slice-tuning.txt"),
              ElementsAre(Pair("buildworld", 4), Pair("ffmpeg", 4), Pair("sysbench", 16)));
  EXPECT_THAT(workloads("buildworld-nfs.txt"), ElementsAre(Pair("buildworld", 20)));
  EXPECT_THAT(workloads("mpi-equal-repeats.txt"), ElementsAre(Pair("reverbmp", 6)));
  EXPECT_THAT(workloads("more/chrt-taskset.txt"), ElementsAre(Pair("make", 3)));
  EXPECT_THAT(workloads("more/google-benchmark.csv"),
              ElementsAre(Pair("BM_Barrier", 1), Pair("BM_Handoff/repeats:3", 3)));
  EXPECT_THAT(workloads("zsh-time.txt"),
              ElementsAre(Pair("cat", 1), Pair("gzip", 1), Pair("sleep", 1), Pair("xz", 1)));
}

}  // namespace
}  // namespace paste
