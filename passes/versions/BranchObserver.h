//===- BranchObserver.h - Iterations whose branch is folded -----*- C++ -*-===//
//
// A left-over iteration that starts with a test gets merged into the branch
// before it: `if (n & 1) { iterate; if (c) ... }` becomes `if (n & 1 && c)
// ...`. No place then runs once for each such iteration, but the old condition
// is still there to be pinned. A pin would sway the vectorizer, so this is only
// for functions that are past it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_VERSIONS_BRANCHOBSERVER_H
#define LOOPREPORT_PASSES_VERSIONS_BRANCHOBSERVER_H

#include "passes/ledger/Ledger.h"

#include "llvm/IR/InstrTypes.h"

namespace loopreport {

class BranchObserver {
public:
  /// Call before SimplifyCFG runs on the function of \p CFG.
  explicit BranchObserver(const ShadowCFG &CFG);

  /// Call after SimplifyCFG, with the same shadow CFG, before its transfer.
  void pinFolded(Ledger &TheLedger, llvm::Function &F, ShadowCFG &CFG) const;

private:
  /// A block with events, which only one side of one branch leads to.
  struct Guarded {
    NodeId Node;
    NodeId Branching;
    llvm::WeakVH Branch;
    llvm::WeakVH Condition;
    /// The old predicate, which shows whether the comparison was inverted in
    /// place.
    llvm::CmpInst::Predicate Predicate;
    bool IfTrue;
  };

  llvm::SmallVector<Guarded, 0> Blocks;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_VERSIONS_BRANCHOBSERVER_H
