//===- Measure.h - Measuring this machine's roofs ---------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_ROOFLINE_MEASURE_H
#define LOOPREPORT_TOOLS_ROOFLINE_MEASURE_H

#include "tools/roofline/Calibration.h"

namespace loopreport::roofline {

Identity thisMachine();

/// Of the whole machine, whether this process may use them or not.
uint64_t onlineCpus();

struct Measurement {
  Calibration Roofs;
  /// Why those do not hold for all of the machine's CPUs; empty if they do.
  std::string WhyPartial;
};

/// On one of the CPUs that this process may use, and on all of them.
llvm::Expected<Measurement> calibrate();

/// A quick measurement of the bytes a second that each of \p Cpus gets while
/// all of them work on \p Bytes of their own; 0 if it fails.
uint64_t measureBandwidth(llvm::ArrayRef<unsigned> Cpus, uint64_t Bytes);

} // namespace loopreport::roofline

#endif // LOOPREPORT_TOOLS_ROOFLINE_MEASURE_H
