//===- Replay.h - Handing a loop to the runtime to replay -------*- C++ -*-===//
//
// Each version gets its variants, and before it:
//
//     %due = (@due += %trips)                 ; thread-local
//     if (%due >= 0)                          ; seldom
//       call @loopreport_replay_v1(@site, @due, {the loop's inputs}, %trips)
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_REQUESTS_REPLAY_H
#define LOOPREPORT_PASSES_REQUESTS_REPLAY_H

#include "passes/describe/Describe.h"

#include "llvm/IR/PassManager.h"

namespace loopreport {

/// Adds variants and a probe to each loop of \p F that the command line asks to
/// replay.
void addReplays(llvm::Function &F, const Description &Described,
                llvm::FunctionAnalysisManager &Known);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_REQUESTS_REPLAY_H
