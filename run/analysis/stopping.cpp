#include "run/analysis/stopping.h"

#include <algorithm>

#include "run/analysis/compare.h"
#include "run/analysis/grouper.h"

namespace analysis {

std::vector<RunPair> VerdictPairs(const std::vector<Run>& one_run_each) {
  Grouper grouper;
  for (const Run& run : one_run_each) grouper.Add(run);
  std::vector<RunPair> run_pairs;
  for (const Study& study : std::move(grouper).Finish(std::nullopt)) {
    for (const GroupPair& pair : PairsOf(study)) {
      if (!pair.gets_verdict) continue;
      const bool has_own_overload =
          pair.across == Across::kOverload && RankedBy(study) != Figure::kWall;
      run_pairs.push_back(
          {study.groups[pair.of].samples.front().position,
           study.groups[pair.over].samples.front().position,
           static_cast<int>(JudgedFigures(study, pair).size()) + (has_own_overload ? 1 : 0)});
    }
  }
  return run_pairs;
}

bool IsSettled(const std::vector<Run>& of, const std::vector<Run>& over) {
  Grouper grouper;
  for (const auto* side : {&of, &over}) {
    for (const Run& run : *side) grouper.Add(run);
  }
  const std::vector<Study> studies = std::move(grouper).Finish(std::nullopt);
  if (studies.size() != 1) return false;
  const std::vector<Comparison> comparisons = Compare(studies.front(), {});
  return !comparisons.empty() && std::ranges::all_of(comparisons, &Comparison::is_settled);
}

}  // namespace analysis
