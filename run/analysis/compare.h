// The ratios of a report, with their intervals and verdicts.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "run/analysis/pairs.h"
#include "run/analysis/study.h"
#include "run/stats/ratio.h"

namespace analysis {

struct Estimate {
  Quantity quantity = Quantity::kWall;
  stats::Ratio ratio;
  double alpha = stats::kAlpha;  ///< Of this one interval, after any correction.
  std::optional<stats::Verdict> verdict;
  std::optional<std::size_t> look;  ///< Set when only so many runs a side count.
};

struct Comparison {
  GroupPair pair;
  std::vector<Estimate> estimates;
};

const Estimate* Find(const Comparison& comparison, Quantity quantity);

/// The study's part of m, the number of verdicts that share the risk of a false one.
int CountVerdicts(const Study& study);

/// `verdicts` is the whole report's m.
std::vector<Comparison> Compare(const Study& study, int verdicts);

/// Whether the two sides are known to come from different sets of boots.
bool CrossesBoots(const Study& study, const GroupPair& pair);

}  // namespace analysis
