// What one rank more than there are CPUs costs: T(C+1) / T(C), within one boot.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "run/analysis/compare.h"
#include "run/analysis/study.h"
#include "run/record/fairness.h"

namespace analysis {

struct Overload {
  std::size_t comparison = 0;         ///< The step in n that this refines.
  double measured = 0;                ///< The geometric mean of the boots' ratios.
  double ideal = 0;                   ///< What a fair scheduler would give.
  std::optional<double> work_growth;  ///< Of the CPU time inside tasks.
  std::optional<double> rest;         ///< measured = ideal x work_growth x rest.
  std::vector<double> by_boot;
  bool boots_known = false;
};

/// Only reverbmp has an ideal. Boots that lack one of the two n are left out.
std::vector<Overload> OverloadsOf(const Study& study, const std::vector<Comparison>& comparisons);

/// Empty unless the group is reverbmp's and states its n and CPUs.
std::optional<record::Contention> ContentionIn(const Study& study, const Group& group);

/// Empty unless a run has a budget. A part that some run lacks is empty.
std::optional<record::Budget> MeanBudget(const Group& group);

}  // namespace analysis
