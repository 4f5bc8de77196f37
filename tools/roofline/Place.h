//===- Place.h - Putting loops under the roofs ------------------*- C++ -*-===//
//
// The cache-aware roofline: bytes are those that a loop's own loads and stores
// move, so each memory level is a roof of its own.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_ROOFLINE_PLACE_H
#define LOOPREPORT_TOOLS_ROOFLINE_PLACE_H

#include "tools/report/Report.h"
#include "tools/roofline/Calibration.h"

namespace loopreport::roofline {

/// Fills each loop's Roofline, and the report's.
void place(report::Report &Into, const Calibration &With);

} // namespace loopreport::roofline

#endif // LOOPREPORT_TOOLS_ROOFLINE_PLACE_H
