//===- Analyses.h - Analyses that the optimizer does not share --*- C++ -*-===//
//
// What ScalarEvolution answers depends on what it was asked before, so asking
// the optimizer's own could change its decisions.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_ANALYSIS_ANALYSES_H
#define LOOPREPORT_PASSES_ANALYSIS_ANALYSES_H

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

namespace loopreport {

/// \p Value, if it steps by the same amount in each iteration of \p L.
inline const llvm::SCEVAddRecExpr *steppingIn(const llvm::SCEV *Value,
                                              const llvm::Loop &L) {
  const auto *Moving = llvm::dyn_cast<llvm::SCEVAddRecExpr>(Value);
  return Moving && Moving->getLoop() == &L && Moving->isAffine() ? Moving
                                                                 : nullptr;
}

struct Analyses {
  explicit Analyses(llvm::Function &F)
      : DT(F), LI(DT), Library(llvm::Triple(F.getParent()->getTargetTriple())),
        TLI(Library, &F), AC(F), SE(F, TLI, AC, DT, LI) {}

  /// How often each entry of \p L runs its header, if that is a constant.
  std::optional<int64_t> constantTrips(const llvm::Loop &L) {
    constexpr unsigned MostBits = 48;
    const auto *Taken =
        llvm::dyn_cast<llvm::SCEVConstant>(SE.getBackedgeTakenCount(&L));
    if (!Taken || Taken->getAPInt().getActiveBits() > MostBits)
      return std::nullopt;
    return Taken->getAPInt().getZExtValue() + 1;
  }

  llvm::DominatorTree DT;
  llvm::LoopInfo LI;
  llvm::TargetLibraryInfoImpl Library;
  llvm::TargetLibraryInfo TLI;
  llvm::AssumptionCache AC;
  llvm::ScalarEvolution SE;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_ANALYSIS_ANALYSES_H
