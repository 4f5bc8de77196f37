//===- VectorizerObserver.h - Following the loop vectorizer -----*- C++ -*-===//
//
// The vectorizer builds new loops without labels, and may keep the old one
// as their remainder. A trip of a new loop gets the events of as many old trips
// as its induction variable steps by.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_VERSIONS_VECTORIZEROBSERVER_H
#define LOOPREPORT_PASSES_VERSIONS_VECTORIZEROBSERVER_H

#include "passes/ledger/Ledger.h"
#include "passes/versions/Pin.h"
#include "passes/versions/RemarkListener.h"
#include "passes/versions/VectorLoop.h"

#include "llvm/ADT/MapVector.h"

namespace loopreport {

class VectorizerObserver {
public:
  /// Call before the pass runs on \p F, which must have a FunctionState.
  VectorizerObserver(Ledger &TheLedger, llvm::Function &F, Pinning Pins);

  /// Call after the pass.
  void finish();

private:
  struct ScalarLoop {
    std::optional<TrackedId> Version;
    bool Innermost = true;
    bool Forbidden = false;
    /// Whether the loop has remarks from the compiler's own run of the
    /// vectorizer, before the link.
    bool Explained = false;
    Events Trip;
    std::optional<int64_t> Trips;
    std::optional<NodeId> Top;
    llvm::WeakVH Preheader;
    /// The vectorization factor and the iterations in a trip, as the remarks
    /// give them. Reported is 0 if the loop was left alone.
    unsigned Lanes = 1;
    llvm::ElementCount Reported;
  };

  void onRemark(const llvm::DiagnosticInfoIROptimization &Remark);
  /// Lets the new loops carry the label of \p Top, the header of a scalar loop
  /// that was deleted, so that the way into them is still known.
  void moveHeaderLabel(NodeId Top, const Vectorized &New);
  void recordVectorLoops(const ScalarLoop &Scalar, const Vectorized &New,
                         const llvm::LoopInfo &LI);
  /// Corrects for lanes that are masked off, or whose number the CPU sets.
  bool pinLanes(const ScalarLoop &Scalar, const Vectorized &New,
                const VectorLoop &Vector, llvm::ElementCount Step,
                const Events &Trip);

  Ledger &TheLedger;
  llvm::Function &F;
  Pinning Pins;
  KeptNames Names;
  /// The loops before the pass, by their headers.
  llvm::MapVector<const llvm::BasicBlock *, ScalarLoop> Scalars;
  /// The header of each block's innermost loop.
  llvm::DenseMap<const llvm::Value *, const llvm::BasicBlock *> Headers;
  std::optional<RemarkListener> Listener;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_VERSIONS_VECTORIZEROBSERVER_H
