//===- Slices.h - What feeds a test or an address ---------------*- C++ -*-===//
//
// The backward slice of a branch or an address is the integer work of one trip
// that feeds it. Here the slice of the store holds a reload and a narrow index:
//
//     mov  rax, [rdi + 8]      ; the same address in every trip
//     lea  ecx, [rsi + rdx]    ; 32 bits, so it may wrap
//     mov  [rax + rcx], bl
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_SLICES_H
#define LOOPREPORT_TOOLS_MACHINE_SLICES_H

#include "tools/machine/DependenceGraph.h"

namespace loopreport::machine {

/// The loads in the slice of \p User, a branch or an access, that read one
/// address in every trip while the loop does not store there.
llvm::SmallVector<const DependenceNode *>
reloadsFor(const DependenceNode &User, const DependenceGraph &Path);

/// Whether \p Access takes short, even steps by an index of 32 bits or fewer.
bool hasNarrowIndex(const DependenceNode &Access, const DependenceGraph &Path,
                    InductionAnalysis &Values, LoopId In);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_SLICES_H
