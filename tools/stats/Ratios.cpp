//===- Ratios.cpp - Confidence intervals of ratios ------------------------===//

#include "tools/stats/Ratios.h"

#include "tools/stats/Spread.h"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>

using namespace llvm;

namespace loopreport::stats {
namespace {

namespace policies = boost::math::policies;

/// A root that is not found to the last digit is still good enough.
using Lenient =
    policies::policy<policies::promote_double<false>,
                     policies::evaluation_error<policies::ignore_error>,
                     policies::overflow_error<policies::ignore_error>>;

double leastOdds(double For, double Against, double Alpha) {
  if (For <= 0)
    return 0;
  double Rest = 0;
  double Share =
      boost::math::ibeta_inv(For, Against + 1, Alpha / 2, &Rest, Lenient());
  return Share / Rest;
}

std::vector<double> logarithms(ArrayRef<double> Values) {
  std::vector<double> All;
  for (double Value : Values)
    All.push_back(std::log(Value));
  return All;
}

/// Of a ratio whose logarithm has that estimate and variance.
Interval studentInterval(double Log, double Variance, double Freedom,
                         double Alpha) {
  double Half = studentCritical(Alpha, Freedom) * std::sqrt(Variance);
  return Interval().times(std::exp(Log)).widened(std::exp(Half));
}

} // namespace

double studentCritical(double Alpha, double Freedom) {
  boost::math::students_t_distribution<double, Lenient> Student(Freedom);
  return quantile(complement(Student, Alpha / 2));
}

Interval countRatio(double A, double B, double Alpha) {
  return {leastOdds(A, B, Alpha), 1 / leastOdds(B, A, Alpha)};
}

Interval meanRatio(ArrayRef<double> A, ArrayRef<double> B, double Alpha) {
  assert(!A.empty() && !B.empty() && A.size() + B.size() > 2 &&
         "a spread needs a degree of freedom");
  std::vector<double> LogA = logarithms(A);
  std::vector<double> LogB = logarithms(B);
  double Freedom = A.size() + B.size() - 2;
  double Variance = (squaredDistances(LogA) + squaredDistances(LogB)) / Freedom;
  return studentInterval(mean(LogA) - mean(LogB),
                         Variance / A.size() + Variance / B.size(), Freedom,
                         Alpha);
}

Interval pairedRatio(ArrayRef<double> A, ArrayRef<double> B, double Alpha) {
  assert(A.size() == B.size() && A.size() > 1 && "a spread needs two pairs");
  std::vector<double> Logs = logarithms(A);
  for (size_t Pair = 0; Pair < Logs.size(); ++Pair)
    Logs[Pair] -= std::log(B[Pair]);
  double Freedom = Logs.size() - 1;
  return studentInterval(mean(Logs),
                         squaredDistances(Logs) / Freedom / Logs.size(),
                         Freedom, Alpha);
}

} // namespace loopreport::stats
