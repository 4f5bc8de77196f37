//===- GccRecordFiles.h - Finding optimization records ----------*- C++ -*-===//
//
// With -fsave-optimization-record, GCC names the file after its output:
//
//     gcc -c a.c -o out/b.o     out/b.c.opt-record.json.gz
//     gcc a.c -o out/app        out/app-a.c.opt-record.json.gz
//     gcc a.c -o out/a          out/a.c.opt-record.json.gz
//
// DWARF does not name that output, and the records do not name their build. So
// a file counts only if it was written after the source and before the module,
// and either has the module's name or lies beside an object file with the
// unit's source and flags. If that leaves several, none counts.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_GCCRECORDFILES_H
#define LOOPREPORT_TOOLS_BINARY_GCCRECORDFILES_H

#include "tools/binary/DebugInfo.h"

namespace loopreport::binary {

class GccRecordFiles {
public:
  /// \p BuiltNs is when the module was last modified; 0 to ask its file.
  GccRecordFiles(llvm::StringRef ModulePath, uint64_t BuiltNs);

  /// Empty unless exactly one file belongs to this build of the unit.
  std::string find(const UnitOrigin &Unit);

private:
  const std::vector<std::string> &filesUnder(const std::string &Folder);
  bool isCurrent(llvm::StringRef Path, const UnitOrigin &Unit) const;
  bool liesBesideObject(llvm::StringRef Path, const UnitOrigin &Unit) const;

  std::string ModulePath;
  uint64_t BuiltNs;
  std::map<std::string, std::vector<std::string>> ByFolder;
};

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_GCCRECORDFILES_H
