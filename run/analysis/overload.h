// What more ranks than CPUs cost, against what they would cost under a fair scheduler.
#pragma once

#include <cstddef>
#include <optional>

#include "run/analysis/estimate.h"
#include "run/stats/against_ideal.h"

namespace analysis {

/// measured = ideal x work_growth x rest, nearly: each is a ratio of means of its own.
struct Overload {
  Estimate measured;                       ///< Of the wall time.
  std::optional<double> ideal;             ///< Empty if the work differs with n.
  std::optional<Estimate> work_growth;     ///< Of the CPU time that went to the work.
  std::optional<Estimate> rest;            ///< Of wall / ideal.
  std::optional<double> imbalance_growth;  ///< Set only if it is why there is no ideal.
  bool judges_growth = true;               ///< Whether dearer work counts against the scheduler.
  std::optional<stats::Fairness> verdict;
};

/// Empty unless both sides have wall times.
std::optional<Overload> OverloadOf(const Run& crowded, const Run& fitting,
                                   const Evidence& evidence);

/// Whether the loss lies more in dearer work than in the rest.
bool LosesToGrowth(const Overload& overload);

/// The estimate that the verdict turns on, as a multiple of the ideal. Needs an ideal.
Estimate OverIdeal(const Overload& overload);

/// How many runs a side, or boots, would settle an unclear verdict.
std::optional<std::size_t> UnitsToSettle(const Overload& overload);

}  // namespace analysis
