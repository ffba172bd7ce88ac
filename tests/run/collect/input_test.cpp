#include <map>
#include <sstream>

#include "tests/run/collect/made_up.h"

namespace made_up {
namespace {

using Rows = std::vector<std::vector<std::string>>;

/// Without the header.
Rows SplitRows(const std::string& text, char separator) {
  Rows rows;
  std::istringstream lines(text.substr(text.find('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line + separator);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, separator);) rows.back().push_back(cell);
  }
  return rows;
}

void ExpectSameFigure(const std::string& got, const std::string& expected) {
  ASSERT_EQ(got.empty(), expected.empty());
  if (got.empty()) return;
  EXPECT_NEAR(std::stod(got), std::stod(expected), 0.001);
}

TEST(Runs, AreThoseExpectedOfEverySample) {
  std::map<std::string, Rows> by_file;
  for (const auto& row :
       SplitRows(support::ReadText(support::DataPath("timings/expected.tsv")), '\t')) {
    by_file[row[0]].push_back(row);
  }
  ASSERT_EQ(by_file.size(), 16U);
  for (const auto& [file, expected] : by_file) {
    SCOPED_TRACE(file);
    const Rows got = SplitRows(Collect("", "--runs " + Timings(file)).out, ',');
    ASSERT_EQ(got.size(), expected.size());
    for (std::size_t i = 0; i < got.size(); ++i) {
      EXPECT_EQ(got[i][2].empty() && got[i][3] != "default" ? got[i][3] : got[i][2],
                expected[i][1]);
      EXPECT_EQ(got[i][11], expected[i][2]);
      ExpectSameFigure(got[i][14], expected[i][3]);
      ExpectSameFigure(got[i][15], expected[i][4]);
      ExpectSameFigure(got[i][19], expected[i][5]);
    }
  }
}

TEST(Runs, ReadBackFromStandardInput) {
  ExpectSays(Collect(TwoSchedulers(), "--runs | reverb-collect").out,
             {"ULE took 67% (59-75%) longer than a fair scheduler would"});
}

TEST(Input, SkipsACutRecordWithAWarning) {
  const std::string five = FiveRuns("ULE", 2, 4);
  const auto outcome = Collect(five + five.substr(0, 200) + '\n' + FiveRuns("ULE", 3, 3));
  EXPECT_EQ(outcome.status, 0);
  ExpectSays(outcome.err, {"runs.jsonl:6: warning"});
  ExpectSays(outcome.out, {"ULE 3/2 0.750", "1 record cut off"});
}

TEST(Input, ReportsTheRestAfterABadLineAndFails) {
  for (const char* line : {R"({"format":1,"wall_s":NaN})", R"({"format":2})", "real 2.5"}) {
    const auto outcome = Collect(FiveRuns("ULE", 2, 4) + line);
    EXPECT_EQ(outcome.status, 1);
    ExpectSays(outcome.err, {"runs.jsonl:6: error"});
    ExpectSays(outcome.out, {"ULE 2 5 4.000"});
  }
}

TEST(Input, NamesTheCauseWhenNothingCanBeRead) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "error"},
           {"Dear list,\n", "timing"},
           {std::string("PK\n\3\0\0", 6), "binary"},
           {"{\n  \"format\": 1,\n  \"wall_s\": 2\n}\n", "pretty-printed"},
           {"{\"results\":" + std::string(100, '['), "64 deep"},
           {std::string((16 << 20) + 1, 'x'), "16 MiB"}}) {
    const auto outcome = Collect(text);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    ExpectSays(outcome.err, {"runs.jsonl", cause});
  }
  EXPECT_EQ(Collect("", "missing").status, 1);
}

TEST(Input, NeverPoolsTheBossesCpuTimeWithATotal) {
  ExpectSays(Collect("workload,scheduler,n,wall_s,cpu_s,total_cpu_s\n"
                     "reverbmp,ULE,4,10,9,\nreverbmp,ULE,4,10,40,40\n")
                 .out,
             {" 9.000 ", "leaves out 1 run"});
}

TEST(Call, ThatIsWrongExitsWithTwo) {
  for (const char* flags :
       {"--format xml", "--unit days", "-n 0", "--plot a.pdf", "--bogus", "--runs --format json"}) {
    EXPECT_EQ(Collect(TwoSchedulers(), flags).status, 2) << flags;
  }
  EXPECT_EQ(Collect("", "--version").out, record::VersionText("reverb-collect") + '\n');
}

}  // namespace
}  // namespace made_up
