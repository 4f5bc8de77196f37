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

struct RooflineResult {
  /// One for each of Report::Loops.
  std::vector<std::optional<report::Placement>> Placements;
  /// See Report.
  std::vector<report::Roofs> Rooflines;
  std::string Calibrated;
  /// Why loops are left off, if the calibration is to blame.
  std::optional<report::Check> FailedCheck;
};

RooflineResult place(const report::Report &Whole,
                     const Calibration &Calibration);

} // namespace loopreport::roofline

#endif // LOOPREPORT_TOOLS_ROOFLINE_PLACE_H
