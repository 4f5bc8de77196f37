//===- Effects.h - How much of a variation a grouping explains --*- C++ -*-===//
//
// A one-way analysis of variance, of repeated measurements of several points.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_STATS_EFFECTS_H
#define LOOPREPORT_TOOLS_STATS_EFFECTS_H

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

namespace loopreport::stats {

struct Effect {
  /// The part of the variation that the grouping explains (epsilon squared):
  /// (SS_between - df_between x MS_noise) / SS_total, at least 0.
  double Share = 0;
  /// The p-value of the F test.
  double PValue = 1;
};

class Variation {
public:
  /// The repeats of each point; none is empty.
  explicit Variation(llvm::ArrayRef<std::vector<double>> Points);

  /// Groups has a number for each point, from 0 and without gaps. If no point
  /// was repeated, all the variation within the groups stands for noise.
  Effect of(llvm::ArrayRef<uint32_t> Groups) const;

  /// (N - 1) x MS_noise / SS_total, at most 1; absent without repeats.
  std::optional<double> noiseShare() const;

private:
  std::vector<double> Means;
  std::vector<double> Sizes;
  double Count = 0;
  double Mean = 0;
  /// Sums of squares.
  double Within = 0;
  double Total = 0;
};

} // namespace loopreport::stats

#endif // LOOPREPORT_TOOLS_STATS_EFFECTS_H
