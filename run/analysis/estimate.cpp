#include "run/analysis/estimate.h"

#include <algorithm>

#include "run/stats/until_clear.h"

namespace analysis {
namespace {

bool KnowsBoots(Samples samples) {
  return std::ranges::count(samples, kUnknownOrigin, &Sample::boot) == 0;
}

stats::ByBoot SplitByBoot(Samples samples, Figure figure, bool boots_known) {
  stats::ByBoot boots;
  for (const Sample& sample : samples) {
    if (const auto value = ValueOf(sample, figure)) {
      boots[boots_known ? sample.boot : kUnknownOrigin].push_back(*value);
    }
  }
  return boots;
}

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

bool IsOneBlock(Samples samples) { return samples.front().block == samples.back().block; }

}  // namespace

std::optional<Estimate> EstimateOf(const Evidence& evidence, Figure figure) {
  const bool boots_known = KnowsBoots(evidence.of) && KnowsBoots(evidence.over);
  const stats::ByBoot of = SplitByBoot(evidence.of, figure, boots_known);
  const stats::ByBoot over = SplitByBoot(evidence.over, figure, boots_known);
  if (of.empty() || over.empty()) return std::nullopt;
  Estimate estimate{stats::CompareByBoot(of, over, evidence.alpha, evidence.boot_noise), figure,
                    evidence.alpha, evidence.look, boots_known};
  if (evidence.is_too_early) estimate.ratio = {.value = estimate.ratio.value};
  return estimate;
}

stats::Larger LargerOf(const Study& study, Figure figure) {
  return HigherIsBetter(study, figure) ? stats::Larger::kIsFaster : stats::Larger::kIsSlower;
}

bool Weigh(const Group& of, const Group& over, const Method& method,
           const std::function<bool(const Evidence&)>& is_clear) {
  Evidence all{of.samples, over.samples, stats::kAlpha / method.verdicts, method.boot_noise};
  const std::optional<int> planned = PlannedComparisons(of, over);
  if (!planned) return is_clear(all);

  const bool one_block_each = IsOneBlock(all.of) && IsOneBlock(all.over);
  // A sweep's m covers only the pairs within its own block.
  const bool one_sweep = one_block_each && all.of.front().block == all.over.front().block;
  const int verdicts = std::max({1, *planned, one_sweep ? 1 : method.verdicts});
  const std::size_t runs = std::min(all.of.size(), all.over.size());
  if (!one_block_each || runs < stats::kLooks.front().runs) {
    // Blocks that each stopped by the rule are taken whole, at the strictest look's alpha.
    all.alpha = stats::kLooks.front().alpha / verdicts;
    all.is_too_early = one_block_each;
    return is_clear(all) && !all.is_too_early;
  }
  return stats::LookUntilClear(runs, [&](const stats::Look& look) {
    return is_clear({all.of.first(look.runs), all.over.first(look.runs), look.alpha / verdicts,
                     method.boot_noise, look.runs});
  });
}

}  // namespace analysis
