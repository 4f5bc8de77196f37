//===- Assembly.h - The instructions of a loop's versions -------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_ASSEMBLY_H
#define LOOPREPORT_TOOLS_REPORT_ASSEMBLY_H

#include "tools/binary/Binary.h"
#include "tools/report/Source.h"

namespace loopreport::report {

/// Binaries are those that the report was built from.
std::vector<AssemblyLine> assemblyOf(const Version &Version, bool IsBody,
                                     llvm::ArrayRef<binary::Binary> Binaries,
                                     Sources &Text);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_ASSEMBLY_H
