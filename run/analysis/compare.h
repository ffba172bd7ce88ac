// The ratios of a report, with their intervals and verdicts.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "run/analysis/overload.h"
#include "run/analysis/pairs.h"

namespace analysis {

struct Comparison {
  GroupPair pair;
  std::vector<Estimate> estimates;  ///< The ranked figure's is first.
  std::optional<Overload> overload;
  /// Of two rows that both have an overload: the ratio of those, from which a boot's luck cancels.
  std::optional<Estimate> of_overloads;
  bool is_settled = true;  ///< For a sweep that runs until clear.

  const Estimate& Ranked() const { return estimates.front(); }
};

const Estimate* Find(const Comparison& comparison, Figure figure);

/// The estimate that the verdict turns on, if its boots disagree; otherwise null.
const Estimate* DisagreeingBoots(const Comparison& comparison);

std::vector<Comparison> Compare(const Study& study, const Method& method);

/// These comparisons' part of m, the number of verdicts that share the risk of a false one.
int CountVerdicts(const std::vector<Comparison>& comparisons);

/// How many runs a side, or boots, would settle an unclear verdict.
std::optional<std::size_t> UnitsToSettle(const Estimate& estimate);

}  // namespace analysis
