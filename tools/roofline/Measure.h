//===- Measure.h - Measuring this machine's roofs ---------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_ROOFLINE_MEASURE_H
#define LOOPREPORT_TOOLS_ROOFLINE_MEASURE_H

#include "tools/roofline/Calibration.h"

namespace loopreport::roofline {

Identity thisMachine();

/// On one of the CPUs that this process may use, and on all of them.
llvm::Expected<Calibration> calibrate();

} // namespace loopreport::roofline

#endif // LOOPREPORT_TOOLS_ROOFLINE_MEASURE_H
