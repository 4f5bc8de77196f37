//===- Versions.h - The versions of one source loop -------------*- C++ -*-===//
//
// Measures each version, and picks the main one, which represents the loop.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_VERSIONS_H
#define LOOPREPORT_TOOLS_REPORT_VERSIONS_H

#include "tools/report/Loops.h"

namespace loopreport::report {

struct MeasuredVersion {
  const Copy *Holder = nullptr;
  /// Its place among the holder's versions.
  size_t Number = 0;
  Version Figures;
};

/// Sets the two percentages that follow from Code.Machine.
void addPackedShares(Shape &Code, uint32_t VectorBits);

/// Whether samples in a copy's code can be recognized.
bool isTimed(const Copy &Copy, const Measurements &From);

/// The main version first: that with most iterations, else most time, else the
/// widest.
std::vector<MeasuredVersion> measureVersions(const Row &Row,
                                             const Measurements &From);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_VERSIONS_H
