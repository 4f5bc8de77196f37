//===- Examiner.h - The process behind run --explain ------------*- C++ -*-===//
//
// The examiner finds out why loops are slow, with no hardware counters. When
// samples show time in code that it has not seen, the program pauses, and:
//
//     Snapshot      reads the paused threads' registers and the memory map;
//     Sandbox       runs a copy of the process, which can affect nothing;
//     Tracer        has the copy record each block and address (Translator),
//                   and takes those through models of the hardware (Simulator);
//     Experiments   times the same stretch, with and without a suspected cause.
//
// The runtime stores the result in the profile, and the program goes on.
// runtime/ExplainFormat.h has the protocol and the records.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_EXAMINER_H
#define LOOPREPORT_TOOLS_EXPLAIN_EXAMINER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace loopreport::explain {

/// Gives the path of a file that comes with loopreport.
using FileFinder =
    llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef)>;

/// Starts an examiner that listens on the socket \p Name, and ends when this
/// process does, even if that has become another program by then. It calls
/// \p Tell, in its own process, if it cannot examine the program.
llvm::Error startExaminer(const std::string &Name, FileFinder FindInstalled,
                          llvm::function_ref<void(llvm::StringRef)> Tell);

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_EXAMINER_H
