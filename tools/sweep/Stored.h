//===- Stored.h - A sweep's results as JSON ---------------------*- C++ -*-===//
//
// Every later release reads this. Members may be added; any other change needs
// a new version, and a reader for the old one.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SWEEP_STORED_H
#define LOOPREPORT_TOOLS_SWEEP_STORED_H

#include "tools/sweep/Table.h"

namespace loopreport::sweep {

/// Writes members into the open object.
void writeTable(llvm::json::OStream &Out, const Table &Table);

/// Absent if Path is some other file, such as a sweep file.
llvm::Expected<std::optional<Table>> readTable(llvm::StringRef Path);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_STORED_H
