//===- Source.h - The source lines of loops ---------------------*- C++ -*-===//
//
// Lines are shown only from a file whose checksum is that of the compiled text.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_SOURCE_H
#define LOOPREPORT_TOOLS_REPORT_SOURCE_H

#include "tools/report/Report.h"

#include "llvm/ADT/ArrayRef.h"

namespace loopreport::report {

/// Gives each of Loops, indices into Result.Loops, its lines or the reason why
/// it has none.
void attachSources(Report &Result, llvm::ArrayRef<uint32_t> Loops);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_SOURCE_H
