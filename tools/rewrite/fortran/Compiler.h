//===- Compiler.h - The compiler that built a Fortran file ------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_FORTRAN_COMPILER_H
#define LOOPREPORT_TOOLS_REWRITE_FORTRAN_COMPILER_H

#include "tools/rewrite/fortran/Declarations.h"
#include "tools/rewrite/fortran/Source.h"

namespace loopreport::rewrite::fortran {

class Compiler {
public:
  /// Throws a Refusal unless \p Command compiles \p Path, as free form.
  Compiler(llvm::ArrayRef<std::string> Command, llvm::StringRef Path);

  /// Has it check a copy of the file in a temporary folder, with a marker
  /// before \p Outermost. Throws a Refusal if \p Procedure uses a macro.
  Declarations declarationsAt(const Source &File, SourceStatements Procedure,
                              const SourceStatement &Outermost) const;

  size_t LongestLine = 132;

private:
  std::string Path;
  std::string Program;
  bool IsFlang;
  /// Those that decide what the source means, and write no file.
  std::vector<std::string> Options;
};

} // namespace loopreport::rewrite::fortran

#endif // LOOPREPORT_TOOLS_REWRITE_FORTRAN_COMPILER_H
