#include "run/analysis/analysis.h"

#include <algorithm>
#include <cmath>

#include "run/analysis/privacy.h"
#include "run/analysis/rows.h"

namespace analysis {

int CountFailedRuns(const Analysis& analysis) {
  int runs = analysis.input.failed_pasted_runs;
  for (const auto& [key, failures] : analysis.failures) runs += failures.runs;
  return runs;
}

std::optional<bool> HasSlowerRow(const Analysis& analysis, double beyond) {
  std::optional<bool> has_one;
  for (const Section& section : analysis.sections) {
    for (const Comparison& comparison : section.comparisons) {
      for (const Estimate& estimate : comparison.estimates) {
        if (!ComparesRows(comparison.pair) || !estimate.verdict ||
            estimate.figure == Figure::kWakeupP99)
          continue;
        const bool is_large = estimate.is_difference || std::abs(estimate.ratio.value - 1) > beyond;
        // Across boots, the ratio of overloads can show what their luck hides in the direct one.
        const auto& sharper = comparison.of_overloads;
        const bool is_slower =
            estimate.verdict == stats::Verdict::kSlower ||
            (estimate.figure == Figure::kWall && estimate.ratio.value > 1 && sharper &&
             sharper->verdict == stats::Verdict::kSlower && sharper->ratio.value - 1 > beyond);
        has_one = has_one.value_or(false) || (is_slower && is_large);
      }
    }
  }
  return has_one;
}

void Analyser::Add(Run run) {
  if (!analysis_.request.show_host) Anonymise(run);
  const bool ok = run.status == record::Status::kOk;
  if (ok && run.verified.value_or(true)) {
    analysis_.has_lockstep |= run.dispatch == record::Dispatch::kLockstep;
    grouper_.Add(std::move(run));
    return;
  }
  Failures& failures = analysis_.failures[{run.workload.name, RowNameOf(run), run.n,
                                           ok ? record::Status::kInvalid : run.status}];
  if (failures.runs++ == 0) {
    failures.first_reason = run.reason.value_or(ok ? "the result failed its check" : "");
  }
}

Analysis Analyser::Finish(const InputCounts& input) && {
  analysis_.input = input;
  for (Study& study : std::move(grouper_).Finish(analysis_.request.baseline)) {
    // Which comparisons get a verdict does not depend on m.
    analysis_.verdicts += CountVerdicts(Compare(study, {}));
    analysis_.machines = std::max(analysis_.machines, study.machine);
    analysis_.sections.push_back({.study = std::move(study)});
  }
  for (Section& section : analysis_.sections) {
    section.comparisons =
        Compare(section.study, {std::max(1, analysis_.verdicts), analysis_.request.boot_noise});
  }
  return std::move(analysis_);
}

}  // namespace analysis
