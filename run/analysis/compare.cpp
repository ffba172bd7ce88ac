#include "run/analysis/compare.h"

#include <algorithm>
#include <map>

#include "run/stats/until_clear.h"

namespace analysis {
namespace {

void AddOverload(const Study& study, const Method& method, Comparison& comparison) {
  const Group& of = study.groups[comparison.pair.of];
  const Group& over = study.groups[comparison.pair.over];
  auto& overload = comparison.overload;
  comparison.is_settled = Weigh(of, over, method, [&](const Evidence& evidence) {
    overload = OverloadOf(of.example, over.example, evidence);
    return !overload || overload->verdict != stats::Fairness::kUnclear;
  });
}

std::optional<Estimate> Judged(const Study& study, const Method& method, Figure figure,
                               Comparison& comparison) {
  std::optional<Estimate> estimate;
  const auto judge = [&] {
    if (estimate) estimate->verdict = stats::Judge(*estimate, LargerOf(study, figure));
    return !estimate || estimate->verdict != stats::Verdict::kUnclear;
  };
  if (figure == Figure::kWall && comparison.overload) {
    // The overload's own interval, so this verdict adds no risk.
    estimate = comparison.overload->measured;
    judge();
    return estimate;
  }
  const GroupPair& pair = comparison.pair;
  comparison.is_settled &=
      Weigh(study.groups[pair.of], study.groups[pair.over], method, [&](const Evidence& evidence) {
        estimate = EstimateOf(evidence, figure);
        return judge();
      });
  return estimate;
}

std::optional<Comparison> ComparisonOf(const Study& study, const GroupPair& pair,
                                       const Method& method) {
  Comparison comparison{.pair = pair};
  if (pair.across == Across::kOverload) AddOverload(study, method, comparison);
  std::vector<Figure> figures = {RankedBy(study),       Figure::kWall,     Figure::kCpu,
                                 Figure::kUser,         Figure::kSys,      Figure::kOverIdeal,
                                 Figure::kWakeupMedian, Figure::kWakeupP99};
  for (std::size_t index = 1; index < study.metrics.size(); ++index) {
    figures.push_back(record::NthMetric(index));
  }
  const std::vector<Figure> judged = JudgedFigures(study, pair);
  const Evidence all{study.groups[pair.of].samples, study.groups[pair.over].samples, stats::kAlpha,
                     method.boot_noise};
  for (const Figure figure : figures) {
    if (Find(comparison, figure)) continue;
    const bool is_judged = std::ranges::count(judged, figure) > 0;
    auto estimate = is_judged ? Judged(study, method, figure, comparison) : EstimateOf(all, figure);
    if (figure == Figure::kOverIdeal && comparison.overload) estimate = comparison.overload->rest;
    if (!estimate && comparison.estimates.empty()) return std::nullopt;
    // Only a metric is expected to be zero. A CPU time of zero is a coarse clock's.
    if (estimate && (!estimate->is_difference || figure >= Figure::kMetric)) {
      comparison.estimates.push_back(*estimate);
    }
  }
  if (comparison.estimates.empty() || comparison.Ranked().figure != RankedBy(study))
    return std::nullopt;
  return comparison;
}

Estimate RatioOfOverloads(const Comparison& rows, const Overload& of, const Overload& over,
                          const Method& method) {
  const bool by_rest =
      OverIdeal(of).figure == Figure::kOverIdeal && OverIdeal(over).figure == Figure::kOverIdeal;
  const Estimate& top = by_rest ? *of.rest : of.measured;
  const Estimate& bottom = by_rest ? *over.rest : over.measured;
  // Within one boot the rows' own ratio has no luck to cancel, and it has the verdict.
  const Estimate& direct = rows.Ranked();
  const bool is_judged = rows.pair.gets_verdict && (CrossesBoots(direct) || !direct.boots_known);
  const double alpha = !is_judged                ? stats::kAlpha
                       : top.look || bottom.look ? stats::kLooks.front().alpha / method.verdicts
                                                 : std::min(top.alpha, bottom.alpha);
  Estimate estimate{stats::RatioOfRatios(top, bottom, alpha), top.figure, alpha, std::nullopt,
                    top.boots_known && bottom.boots_known};
  if (is_judged) estimate.verdict = stats::Judge(estimate, stats::Larger::kIsSlower);
  return estimate;
}

}  // namespace

const Estimate* Find(const Comparison& comparison, Figure figure) {
  const auto found = std::ranges::find(comparison.estimates, figure, &Estimate::figure);
  return found == comparison.estimates.end() ? nullptr : &*found;
}

const Estimate* DisagreeingBoots(const Comparison& comparison) {
  const auto& overload = comparison.overload;
  const Estimate& estimate = overload && overload->rest ? *overload->rest : comparison.Ranked();
  return stats::BootsDisagree(estimate) ? &estimate : nullptr;
}

std::vector<Comparison> Compare(const Study& study, const Method& method) {
  std::vector<Comparison> comparisons;
  for (const GroupPair& pair : PairsOf(study)) {
    if (auto comparison = ComparisonOf(study, pair, method))
      comparisons.push_back(std::move(*comparison));
  }
  std::map<std::size_t, const Comparison*> overloads;
  for (const Comparison& comparison : comparisons) {
    if (comparison.overload && comparison.overload->ideal)
      overloads[comparison.pair.of] = &comparison;
  }
  for (Comparison& rows : comparisons) {
    const auto of = overloads.find(rows.pair.of);
    const auto over = overloads.find(rows.pair.over);
    if (!ComparesRows(rows.pair) || of == overloads.end() || over == overloads.end()) continue;
    const auto fitting = [&](const Comparison* overload) {
      return record::AxesOf(study.groups[overload->pair.over].example);
    };
    if (fitting(of->second) != fitting(over->second)) continue;
    rows.of_overloads =
        RatioOfOverloads(rows, *of->second->overload, *over->second->overload, method);
  }
  return comparisons;
}

int CountVerdicts(const std::vector<Comparison>& comparisons) {
  int count = 0;
  for (const Comparison& comparison : comparisons) {
    for (const Estimate& estimate : comparison.estimates) count += estimate.verdict ? 1 : 0;
    const bool stands_alone = comparison.overload && comparison.Ranked().figure != Figure::kWall;
    if (stands_alone && comparison.overload->verdict) ++count;
    if (comparison.of_overloads && comparison.of_overloads->verdict) ++count;
  }
  return count;
}

std::optional<std::size_t> UnitsToSettle(const Estimate& estimate) {
  return stats::UnitsToSettle(estimate.units, [&](std::size_t units) {
    const stats::Ratio ratio = stats::Projected(estimate, units, estimate.alpha);
    return stats::Judge(ratio, stats::Larger::kIsSlower) != stats::Verdict::kUnclear;
  });
}

}  // namespace analysis
