//===- Tracker.h - Keeping the ledger true while passes run -----*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_TRACKER_H
#define LOOPREPORT_PASSES_TRACKER_H

#include "passes/ledger/Ledger.h"
#include "passes/ledger/SideEffectFreeLoop.h"
#include "passes/versions/BranchObserver.h"
#include "passes/versions/VectorizerObserver.h"

#include "llvm/ADT/Any.h"
#include "llvm/IR/Analysis.h"
#include "llvm/IR/ValueMap.h"

namespace loopreport {

/// Looks on as each pass runs, from the inventory until the counters go in.
class Tracker {
public:
  Tracker(llvm::Module &M, Ledger Initial, Pinning Pins);

  void beforePass(llvm::StringRef Name, const llvm::Any &Unit);
  void afterPass(llvm::StringRef Name, const llvm::PreservedAnalyses &Kept);

  Ledger &ledger() { return TheLedger; }

private:
  /// The pass that is running. One that runs others is replaced by them.
  struct Running {
    llvm::StringRef Name;
    llvm::SmallVector<llvm::WeakVH, 1> Functions;
    /// Whether it may change or create other functions than those.
    bool ChangesAnyFunction = false;
    std::optional<IdiomObserver> Stores;
    std::optional<SideEffectFreeLoop> EffectFree;
    std::optional<BranchObserver> Branches;
    std::unique_ptr<VectorizerObserver> Vectorizer;
  };

  llvm::Module &M;
  Ledger TheLedger;
  Pinning Pins;
  Running Pass;
  std::optional<Idiom> LatestIdiom;
  struct Identity : llvm::ValueMapConfig<const llvm::Value *> {
    enum : uint8_t { FollowRAUW = false };
  };
  /// Keyed by Value, since a dead function may be replaced by a constant.
  llvm::ValueMap<const llvm::Value *, bool, Identity> Known;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_TRACKER_H
