#include "run/analysis/compare.h"

#include <algorithm>
#include <set>

#include "run/stats/until_clear.h"

namespace analysis {
namespace {

/// The largest m that either side's sweep fixed; empty unless a sweep ran until clear.
std::optional<int> PlannedComparisons(const Group& of, const Group& over) {
  std::optional<int> planned;
  for (const Group* group : {&of, &over}) {
    for (const Sample& sample : group->samples) {
      planned = std::max(planned, sample.until_clear_comparisons);
    }
  }
  return planned;
}

bool IsOneBlock(const Group& group) {
  return group.samples.front().block == group.samples.back().block;
}

bool WillBeJudged(const Study& study, const GroupPair& pair) {
  const auto runs = [&](std::size_t group) {
    return Values(study.groups[group].samples, RankedBy(study)).size();
  };
  return pair.gets_verdict &&
         std::min(runs(pair.of), runs(pair.over)) >= stats::kFewestRunsForInterval;
}

std::optional<Estimate> EstimateOf(const Study& study, const GroupPair& pair, Quantity quantity,
                                   int verdicts) {
  const Group& of = study.groups[pair.of];
  const Group& over = study.groups[pair.over];
  const std::vector<double> of_values = Values(of.samples, quantity);
  const std::vector<double> over_values = Values(over.samples, quantity);
  if (of_values.empty() || over_values.empty()) return std::nullopt;
  const stats::Summary baseline = stats::Summarise(over_values);
  if (baseline.mean <= 0) return std::nullopt;

  const bool judged = quantity == RankedBy(study) && WillBeJudged(study, pair);
  const std::optional<int> planned = judged ? PlannedComparisons(of, over) : std::nullopt;
  Estimate estimate{.quantity = quantity};
  if (planned) {
    // A sweep's m covers only the pairs within its own block.
    const bool one_sweep = IsOneBlock(of) && IsOneBlock(over) &&
                           of.samples.front().block == over.samples.front().block;
    verdicts = std::max({1, *planned, one_sweep ? 1 : verdicts});
  }
  // Blocks that each stopped by the rule are pooled whole, at the strictest look's alpha.
  if (judged) estimate.alpha = (planned ? stats::kLooks.front().alpha : stats::kAlpha) / verdicts;
  estimate.ratio = stats::RatioOfMeans(stats::Summarise(of_values), baseline, estimate.alpha);
  if (planned && IsOneBlock(of) && IsOneBlock(over)) {
    if (const auto decided = stats::DecidingLook(of_values, over_values, verdicts)) {
      estimate.ratio = decided->ratio;
      estimate.alpha = decided->look.alpha / verdicts;
      estimate.look = decided->look.runs;
    } else {
      estimate.ratio = {.value = estimate.ratio.value, .bounds = stats::Bounds::kTooFewRuns};
    }
  }
  if (judged) {
    estimate.verdict = stats::Judge(estimate.ratio, study.key.better == record::Better::kHigher
                                                        ? stats::Larger::kIsFaster
                                                        : stats::Larger::kIsSlower);
  }
  return estimate;
}

}  // namespace

const Estimate* Find(const Comparison& comparison, Quantity quantity) {
  for (const Estimate& estimate : comparison.estimates) {
    if (estimate.quantity == quantity) return &estimate;
  }
  return nullptr;
}

int CountVerdicts(const Study& study) {
  const std::vector<GroupPair> pairs = PairsOf(study);
  return static_cast<int>(std::ranges::count_if(
      pairs, [&](const GroupPair& pair) { return WillBeJudged(study, pair); }));
}

std::vector<Comparison> Compare(const Study& study, int verdicts) {
  std::vector<Comparison> comparisons;
  for (const GroupPair& pair : PairsOf(study)) {
    Comparison comparison{.pair = pair};
    for (const Quantity quantity : {Quantity::kMetric, Quantity::kWall, Quantity::kCpu,
                                    Quantity::kUser, Quantity::kSys, Quantity::kOverIdeal}) {
      if (const auto estimate = EstimateOf(study, pair, quantity, verdicts)) {
        comparison.estimates.push_back(*estimate);
      }
    }
    if (Find(comparison, RankedBy(study))) comparisons.push_back(std::move(comparison));
  }
  return comparisons;
}

bool CrossesBoots(const Study& study, const GroupPair& pair) {
  const auto boots = [&](std::size_t group) {
    std::set<std::size_t> found;
    for (const Sample& sample : study.groups[group].samples) found.insert(sample.boot);
    return found;
  };
  const auto of = boots(pair.of);
  const auto over = boots(pair.over);
  return of != over && !of.contains(kUnknownOrigin) && !over.contains(kUnknownOrigin);
}

}  // namespace analysis
