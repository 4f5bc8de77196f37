//===- VectorizerWatch.h - Following the loop vectorizer --------*- C++ -*-===//
//
// The vectorizer builds new loops without labels, and keeps the old one as
// their remainder. A trip of a new loop gets the events of as many old trips as
// its induction variable steps by.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_VERSIONS_VECTORIZERWATCH_H
#define LOOPREPORT_PASSES_VERSIONS_VECTORIZERWATCH_H

#include "passes/ledger/Ledger.h"
#include "passes/versions/Pin.h"
#include "passes/versions/RemarkTap.h"

namespace loopreport {

class VectorizerWatch {
public:
  /// Call before the pass runs on \p F, which must have a page.
  VectorizerWatch(Ledger &Books, llvm::Function &F, Pinning Pins);

  /// Call after the pass.
  void finish();

private:
  struct ScalarLoop {
    std::optional<AccountId> Version;
    bool Innermost = true;
    bool Forbidden = false;
    /// Whether it has remarks from before the link, and from before unrolling.
    bool Explained = false;
    Events Trip;
    std::optional<int64_t> Trips;
    /// From the remarks.
    unsigned Lanes = 1;
  };

  void hear(const llvm::DiagnosticInfoIROptimization &Remark);
  void book(const ScalarLoop &Scalar, const llvm::BasicBlock &Header,
            llvm::ArrayRef<llvm::Loop *> Vectors, const llvm::LoopInfo &LI);
  bool refundMaskedLanes(const ScalarLoop &Scalar, const llvm::Loop &Vector,
                         int64_t Step, const Events &Trip);

  Ledger &Books;
  llvm::Function &F;
  Pinning Pins;
  /// By header.
  llvm::DenseMap<const llvm::BasicBlock *, ScalarLoop> Scalars;
  /// The header of each block's innermost loop.
  llvm::DenseMap<const llvm::Value *, const llvm::BasicBlock *> Headers;
  std::optional<RemarkTap> Tap;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_VERSIONS_VECTORIZERWATCH_H
