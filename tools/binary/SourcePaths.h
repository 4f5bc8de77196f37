//===- SourcePaths.h - The paths of a line table's files --------*- C++ -*-===//
//
// DWARF joins a relative name to the folder of the compilation. But with
// -ffile-prefix-map=/top/=./, compiling /top/src/a.c in /top/out gives the name
// ./src/a.c and the folder ./out, which are both relative to /top.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_SOURCEPATHS_H
#define LOOPREPORT_TOOLS_BINARY_SOURCEPATHS_H

#include "tools/binary/Binary.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugLine.h"

namespace loopreport::binary {

class SourcePaths {
public:
  /// The plugin saw the names before they were joined, so its facts decide.
  explicit SourcePaths(llvm::ArrayRef<Function> Described);

  /// Without dots; empty if File names no real file.
  std::string resolve(const llvm::DWARFDebugLine::LineTable &Table,
                      uint64_t File, llvm::StringRef Directory) const;

private:
  llvm::StringSet<> InFacts;
};

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_SOURCEPATHS_H
