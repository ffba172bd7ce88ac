// One set of runs: its centre, its spread and the runs that stand apart.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace stats {

struct Summary {
  std::size_t count = 0;
  double mean = 0;
  std::optional<double> sd;  ///< With divisor count - 1; empty for one value.
};

/// `values` must not be empty.
Summary Summarise(std::span<const double> values);

/// sd / mean; empty without an sd, or for a mean of zero.
std::optional<double> CoefficientOfVariation(const Summary& summary);

/// Of the mean; 0 without an sd.
double StandardError(const Summary& summary);

/// `values` must not be empty.
double Median(std::span<const double> values);

/// From 5 values on, those further from the median than both 15 median absolute deviations and 1%.
std::vector<double> Outliers(std::span<const double> values);

}  // namespace stats
