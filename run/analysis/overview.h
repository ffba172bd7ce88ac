// Several workloads side by side: a line for each workload and n, and a column for each row.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/analysis/analysis.h"

namespace analysis {

struct OverviewLine {
  const Study* study = nullptr;
  std::size_t baseline = 0;  ///< The group that the line's ratios are over.
  /// By column. A ratio above 1 is worse: that of a score is turned over where higher is better.
  std::map<std::size_t, Estimate> costs;
};

struct Overview {
  std::vector<std::string> columns;  ///< The names of rows.
  std::vector<OverviewLine> lines;
};

/// Empty unless several workloads compare rows. reverbmp's two scenarios alone have their findings.
std::optional<Overview> OverviewOf(const Analysis& analysis);

std::string BaselineNameOf(const OverviewLine& line);
/// The name that all lines share, or else "the baseline".
std::string BaselineOf(const Overview& overview);

}  // namespace analysis
