//===- Summary.h - What explains the results --------------------*- C++ -*-===//
//
// Each parameter alone, by an analysis of variance of the logarithms of all
// launches: effects and noise both scale with the time that they act on.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SWEEP_SUMMARY_H
#define LOOPREPORT_TOOLS_SWEEP_SUMMARY_H

#include "tools/sweep/Table.h"

#include <map>

namespace loopreport::sweep {

struct Influence {
  struct Level {
    std::string Value;
    /// The median of its launches.
    double Result = 0;
  };

  std::string Parameter;
  double Share = 0;
  /// Whether the effect is significant at a family-wise level of 1%.
  bool Significant = false;
  Level Lowest, Highest;
};

struct Summary {
  /// "tsc" if the table has that, and otherwise "time".
  std::string Measure;
  /// Points by their status.
  std::map<std::string, size_t> Statuses;
  size_t Measured = 0;
  size_t MostLaunches = 0;
  /// The fastest and slowest points by median. Value describes the point.
  Influence::Level Fastest, Slowest;
  /// The median cost of the empty harness.
  std::optional<double> Overhead;
  /// Largest first.
  std::vector<Influence> Influences;
  /// Absent if no point was launched twice.
  std::optional<double> NoiseShare;
  /// Whether the points differ by more than noise, in whatever way.
  bool PointsDiffer = false;
};

Summary summarize(const Table &Table);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_SUMMARY_H
