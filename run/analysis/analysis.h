// Every figure of a report, before any formatting.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "run/analysis/compare.h"
#include "run/analysis/grouper.h"
#include "run/analysis/overload.h"
#include "run/analysis/privacy.h"
#include "run/record/run_reader.h"

namespace analysis {

struct InputCounts : record::ReadCounts {
  int failed_pasted_runs = 0;
  std::vector<std::string> doubts;  ///< The first few warnings about pasted texts.
};

struct Section {
  Study study;
  std::vector<Comparison> comparisons;
  std::vector<Overload> overloads;
};

struct FailureKey {
  std::string workload;
  std::string row;
  std::optional<int> n;
  record::Status status = record::Status::kFailed;

  auto Fields() const { return std::tie(workload, row, n, status); }
  bool operator<(const FailureKey& other) const { return Fields() < other.Fields(); }
};

struct Failures {
  int runs = 0;
  std::string first_reason;
};

struct Analysis {
  std::vector<Section> sections;
  int verdicts = 0;  ///< The m of Bonferroni's correction.
  int machines = 0;
  std::map<FailureKey, Failures> failures;
  InputCounts input;
  bool show_host = false;
  NameHider names;  ///< Knows no names if show_host.
};

int CountFailedRuns(const Analysis& analysis);

class Analyser {
 public:
  explicit Analyser(bool show_host) { analysis_.show_host = show_host; }

  void Add(const record::Run& run);
  Analysis Finish(const std::optional<std::string>& baseline, const InputCounts& input) &&;

 private:
  Grouper grouper_;
  Analysis analysis_;
};

}  // namespace analysis
