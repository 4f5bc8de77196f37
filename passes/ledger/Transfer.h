//===- Transfer.h - Carrying the ledger across a pass -----------*- C++ -*-===//
//
// After a pass, the old shadow CFG has the events and the new IR has the
// labels. transfer() builds a shadow CFG of the new IR on which every run
// counts what it would have counted on the old one:
//
// 1. Find the old labels in the new nodes (LabelMap.h). A label is *trusted* if
//    it still runs exactly when its old node would have. Which labels a pass
//    leaves trustworthy is listed in PassTraits.h.
// 2. Give each new node the events of the old nodes whose trusted labels it
//    holds, in order. A block that was copied has a copy of its label, so each
//    copy gets the events.
// 3. From each trusted label, find those that can come next in the new code
//    (UnlabelledRegion.h). The events between two labels are those on the old
//    path between their nodes (PathFinder.h). They go on the first new edge
//    that can lead only to labels that need the same events.
// 4. If several old paths with different events join the same two labels, mark
//    the loops on which they differ as inexact there. If no old path joins
//    them, mark all loops inexact there (but see PassTraits::AddsDeadPaths).
//
// For example, LoopRotate copies a loop's test into the entry block, and merges
// the old header into the latch. Without the empty blocks that it adds:
//
//     old                               new
//     2 %entry -> 3 [start]             %entry  labels 2, 3   -> %body, %done
//     3 %head -> 4, 6                   %body   label 4       -> %step
//     4 %body [iterate] -> 5            %step   labels 5, 3   -> %body, %done
//     5 %step -> 3                      %done   label 6
//     6 %done
//
// The pass runs code speculatively, so label 3, which left its block, is not
// trusted. Step 2 gives the new %body the iteration of node 4. In step 3, label
// 2 is now followed by 4 or 6. The old paths 2-3-4 and 2-3-6 both hold the
// start, so it goes on %entry itself. Label 5 is followed by 4 or 6 too, and
// the paths 5-3-4 and 5-3-6 hold nothing. The result counts as the source did:
//
//     %entry [start] -> %body, %done
//     %body [iterate] -> %step
//     %step -> %body, %done
//
// Inlined code has the labels of the callee. Each inlined call is transferred
// on its own from the callee's shadow CFG, to new TrackedLoops.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_TRANSFER_H
#define LOOPREPORT_PASSES_LEDGER_TRANSFER_H

#include "passes/ledger/Ledger.h"
#include "passes/ledger/PassTraits.h"

namespace loopreport {

/// Gives each function in \p Changed a new shadow CFG and new labels, after a
/// pass with these \p Traits.
void transfer(Ledger &TheLedger, llvm::ArrayRef<llvm::Function *> Changed,
              const PassTraits &Traits);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_TRANSFER_H
