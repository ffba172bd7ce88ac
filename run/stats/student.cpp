#include "run/stats/student.h"

#include <boost/math/distributions/students_t.hpp>

namespace stats {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

double TwoSidedT(double alpha, double degrees_of_freedom) {
  const boost::math::students_t_distribution<double, InDoubles> student(degrees_of_freedom);
  return quantile(complement(student, alpha / 2));
}

double TwoSidedZ(double alpha) {
  return std::sqrt(2.0) * boost::math::erfc_inv(alpha, InDoubles());
}

}  // namespace stats
