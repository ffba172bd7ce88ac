#include "run/analysis/overload.h"

#include <algorithm>
#include <cmath>

#include "run/record/fairness.h"

namespace analysis {
namespace {

bool IsClearlyAboveOne(const stats::Ratio& ratio) {
  return ratio.interval && ratio.interval->low > 1;
}

/// A program of the user's may size its work by n. Tasks that merely got dearer differ less.
bool WorkDiffers(const stats::Ratio& growth) {
  constexpr double kIfCertain = 0.05;
  constexpr double kInAnyCase = 0.25;
  const bool is_certain =
      IsClearlyAboveOne(growth) || (growth.interval && growth.interval->high < 1);
  return std::abs(growth.value - 1) > (is_certain ? kIfCertain : kInAnyCase);
}

/// Ranks wait for the busiest under any scheduler. Empty unless that changed with n in every run,
/// and by more than a small part of `rest`.
std::optional<double> ImbalanceGrowth(const Evidence& evidence, double rest) {
  const auto range = [](Samples samples) {
    const std::vector<double> values = Values(samples, Figure::kImbalance);
    if (values.empty()) return stats::Interval{1, 1};
    return stats::Interval{std::ranges::min(values), std::ranges::max(values)};
  };
  const stats::Interval of = range(evidence.of);
  const stats::Interval over = range(evidence.over);
  const double growth = std::clamp(1.0, of.low / over.high, of.high / over.low);
  const bool matters = std::abs(growth - 1) > std::max(stats::kFairWithin, std::abs(rest - 1) / 4);
  return matters ? std::optional(growth) : std::nullopt;
}

/// Whether the verdict's loss includes dearer work.
bool CountsGrowth(const Overload& overload) {
  return overload.verdict == stats::Fairness::kLoses && overload.judges_growth &&
         overload.work_growth && overload.rest && IsClearlyAboveOne(overload.work_growth->ratio) &&
         overload.work_growth->ratio.value >
             std::min(overload.rest->ratio.value, 1 + stats::kFairWithin) &&
         stats::ShowsLoss(stats::Divided(overload.measured.ratio, *overload.ideal));
}

/// `ratio_of` gives the ratio and interval of each estimate.
std::optional<stats::Fairness> JudgeWith(const Overload& overload, const auto& ratio_of) {
  const stats::Ratio whole = stats::Divided(ratio_of(overload.measured), overload.ideal.value());
  const stats::Ratio rest = overload.rest ? ratio_of(*overload.rest) : whole;
  return stats::JudgeOverload(rest, overload.judges_growth ? whole : rest);
}

}  // namespace

std::optional<Overload> OverloadOf(const Run& crowded, const Run& fitting,
                                   const Evidence& evidence) {
  const auto measured = EstimateOf(evidence, Figure::kWall);
  if (!measured || measured->is_difference) return std::nullopt;
  const auto ratio_of = [&](Figure figure) {
    const auto estimate = EstimateOf(evidence, figure);
    return estimate && !estimate->is_difference ? estimate : std::nullopt;
  };
  // With fewer ranks than CPUs the same work can be cheaper, as it has whole cores and caches.
  Overload overload{
      .measured = *measured,
      .work_growth = ratio_of(Figure::kUseful),
      .judges_growth = crowded.kind == record::Kind::kReverbmp && fitting.n == fitting.cpus};
  if (crowded.kind == record::Kind::kMpi && overload.work_growth &&
      WorkDiffers(overload.work_growth->ratio)) {
    return overload;
  }
  const auto rest = ratio_of(Figure::kOverIdeal);
  if (rest) overload.imbalance_growth = ImbalanceGrowth(evidence, rest->ratio.value);
  if (overload.imbalance_growth) return overload;
  const auto ideal = [](const Run& run) {
    return record::IdealWall(record::Seconds(1), record::ContentionOf(run).value());
  };
  overload.ideal = ideal(crowded) / ideal(fitting);
  overload.rest = rest;
  if (overload.rest || fitting.n == fitting.cpus) {
    overload.verdict = JudgeWith(overload, [](const Estimate& estimate) { return estimate.ratio; });
  }
  return overload;
}

bool LosesToGrowth(const Overload& overload) {
  return CountsGrowth(overload) && overload.work_growth->ratio.value > overload.rest->ratio.value;
}

Estimate OverIdeal(const Overload& overload) {
  const bool rest_misses_it = overload.verdict == stats::Fairness::kLoses && overload.rest &&
                              !stats::ShowsLoss(overload.rest->ratio);
  if (overload.rest && !rest_misses_it && !CountsGrowth(overload)) return *overload.rest;
  Estimate whole = overload.measured;
  whole.ratio = stats::Divided(whole.ratio, overload.ideal.value());
  return whole;
}

std::optional<std::size_t> UnitsToSettle(const Overload& overload) {
  return stats::UnitsToSettle(overload.measured.units, [&](std::size_t units) {
    return JudgeWith(overload, [&](const Estimate& estimate) {
             return stats::Projected(estimate, units, estimate.alpha);
           }) != stats::Fairness::kUnclear;
  });
}

}  // namespace analysis
