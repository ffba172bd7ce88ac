#include "run/stats/against_ideal.h"

namespace stats {

bool ShowsLoss(const Ratio& over_ideal) {
  return over_ideal.value > 1 + kFairWithin && over_ideal.interval && over_ideal.interval->low > 1;
}

std::optional<Fairness> JudgeOverload(const Ratio& rest, const Ratio& whole) {
  if (ShowsLoss(rest) || ShowsLoss(whole)) return Fairness::kLoses;
  if (rest.bounds == Bounds::kTooFewRuns) return std::nullopt;
  return rest.interval && rest.interval->high < 1 + kFairWithin ? Fairness::kFair
                                                                : Fairness::kUnclear;
}

Ratio Divided(Ratio ratio, double divisor) {
  ratio.value /= divisor;
  if (ratio.interval)
    ratio.interval = {ratio.interval->low / divisor, ratio.interval->high / divisor};
  return ratio;
}

}  // namespace stats
