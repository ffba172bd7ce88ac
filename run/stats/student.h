#pragma once

namespace stats {

/// The t that Student's distribution exceeds in size with probability `alpha`.
double TwoSidedT(double alpha, double degrees_of_freedom);

/// Likewise for the normal distribution.
double TwoSidedZ(double alpha);

}  // namespace stats
