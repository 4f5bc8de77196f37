//===- Caller.h - The line that some time was spent for ---------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_CALLER_H
#define LOOPREPORT_TOOLS_REPORT_CALLER_H

#include "tools/report/Basics.h"

#include "llvm/ADT/StringRef.h"

namespace loopreport::report {

/// The nearest call in the user's code that leads to a loop or a function. All
/// is empty for the time whose caller is not known.
struct Caller {
  std::string Function;
  Location Where;
  /// What that line calls, without template arguments.
  std::string Called;
  double Self = 0;
  /// Known only for copies of a loop that were inlined there.
  Count Entries = {};
  Count Iterations = {};

  Figure iterationsPerEntry() const {
    return Entries > 0U && Iterations
               ? Figure(static_cast<double>(*Iterations) / *Entries)
               : std::nullopt;
  }
};

/// The time in libraries below one of the user's lines.
struct LibraryCall : Caller {
  double CoveragePct = 0;
  /// Whether it is a binding's work before and after it calls Function, whose
  /// start Where then is.
  bool IsBinding = false;
};

/// Whether it is a system header, or one of a well-known header library.
bool isLibraryFile(llvm::StringRef Path);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_CALLER_H
