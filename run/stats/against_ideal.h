// Whether a scheduler keeps up with a fair one when there are more ranks than CPUs.
#pragma once

#include <optional>

#include "run/stats/ratio.h"

namespace stats {

/// The ideal shares CPUs in infinitely thin slices, and a fair real scheduler is 1.5% above it.
inline constexpr double kFairWithin = 0.03;

enum class Fairness { kLoses, kFair, kUnclear };

/// Whether this ratio to the ideal alone shows a loss.
bool ShowsLoss(const Ratio& over_ideal);

/// `rest` is the change in wall / ideal, and `whole` the measured ratio over the ideal one, which
/// also holds any growth of the work. Empty when there are too few runs.
std::optional<Fairness> JudgeOverload(const Ratio& rest, const Ratio& whole);

Ratio Divided(Ratio ratio, double divisor);

}  // namespace stats
