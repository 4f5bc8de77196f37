//===- Pace.h - A loop's mean pace, from a few glimpses ---------*- C++ -*-===//
//
// Each trace stands for the part of the run that is nearer to it than to any
// other. A loop's pace can change severalfold as its data grows or shrinks, so
// the mean is given only if the traces follow those changes closely enough.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_PACE_H
#define LOOPREPORT_TOOLS_REPORT_PACE_H

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

namespace loopreport::report {

/// A loop in one replay.
struct Pace {
  /// The run's CPU time before the trace.
  double Moment = 0;
  /// The loop's part of the replay, and its time there.
  double Share = 0;
  double Seconds = 0;
  double InstructionsPerSecond = 0;
};

/// \p Moments are those of all the traces, and \p End is the run's CPU time.
std::optional<double> meanPace(std::vector<Pace> Paces,
                               std::vector<double> Moments, double End);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_PACE_H
