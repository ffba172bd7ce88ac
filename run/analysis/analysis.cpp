#include "run/analysis/analysis.h"

#include <algorithm>

namespace analysis {

int CountFailedRuns(const Analysis& analysis) {
  int runs = analysis.input.failed_pasted_runs;
  for (const auto& [key, failures] : analysis.failures) runs += failures.runs;
  return runs;
}

void Analyser::Add(const record::Run& run) {
  if (run.host && !analysis_.show_host) analysis_.names.Learn(*run.host);
  const bool ok = run.status == record::Status::kOk;
  if (ok && run.verified.value_or(true)) {
    grouper_.Add(run);
    return;
  }
  Failures& failures = analysis_.failures[{run.workload.name, NameOf(SettingOf(run)), run.n,
                                           ok ? record::Status::kInvalid : run.status}];
  if (failures.runs++ == 0) {
    failures.first_reason = run.reason.value_or(ok ? "the result failed its check" : "");
  }
}

Analysis Analyser::Finish(const std::optional<std::string>& baseline, const InputCounts& input) && {
  analysis_.input = input;
  for (Study& study : std::move(grouper_).Finish(baseline)) {
    analysis_.verdicts += CountVerdicts(study);
    analysis_.machines = std::max(analysis_.machines, study.machine);
    analysis_.sections.push_back({.study = std::move(study)});
  }
  for (Section& section : analysis_.sections) {
    section.comparisons = Compare(section.study, analysis_.verdicts);
    section.overloads = OverloadsOf(section.study, section.comparisons);
  }
  return std::move(analysis_);
}

}  // namespace analysis
