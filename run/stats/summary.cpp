#include "run/stats/summary.h"

#include <algorithm>
#include <cmath>

namespace stats {

Summary Summarise(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  // Summing offsets from one of the values gives equal values a spread of exactly zero.
  double offsets = 0;
  for (const double value : values) offsets += value - values.front();
  Summary summary{.count = values.size(), .mean = values.front() + offsets / count};
  if (values.size() == 1) return summary;
  double squares = 0;
  for (const double value : values) squares += (value - summary.mean) * (value - summary.mean);
  summary.sd = std::sqrt(squares / (count - 1));
  return summary;
}

std::optional<double> CoefficientOfVariation(const Summary& summary) {
  if (!summary.sd || summary.mean == 0) return std::nullopt;
  return *summary.sd / std::abs(summary.mean);
}

double StandardError(const Summary& summary) {
  return summary.sd.value_or(0) / std::sqrt(static_cast<double>(summary.count));
}

double Median(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

std::vector<double> Outliers(std::span<const double> values) {
  constexpr std::size_t kFewestValues = 5;
  constexpr double kDeviations = 15;
  constexpr double kShareOfMedian = 0.01;
  if (values.size() < kFewestValues) return {};
  const double median = Median(values);
  std::vector<double> deviations;
  for (const double value : values) deviations.push_back(std::abs(value - median));
  const double limit =
      std::max(kDeviations * Median(deviations), kShareOfMedian * std::abs(median));
  std::vector<double> outliers;
  for (const double value : values) {
    if (std::abs(value - median) > limit) outliers.push_back(value);
  }
  return outliers;
}

}  // namespace stats
