//===- Tracker.h - Keeping the ledger true while passes run -----*- C++ -*-===//
//
// Pass instrumentation calls the tracker before and after each pass. After a
// pass that changed a function's control flow, the tracker transfers the ledger
// (ledger/Transfer.h) and verifies it.
//
// Labels cannot show a loop that was deleted, a branch that was folded into a
// condition, or the new loops of the vectorizer. For the passes that do those
// things, the tracker starts an observer, which compares the IR before and
// after, and edits the ledger itself.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_TRACKER_H
#define LOOPREPORT_PASSES_TRACKER_H

#include "passes/Backlog.h"
#include "passes/ledger/Ledger.h"
#include "passes/ledger/SideEffectFreeLoop.h"
#include "passes/versions/BranchObserver.h"
#include "passes/versions/VectorizerObserver.h"

#include "llvm/ADT/Any.h"
#include "llvm/IR/Analysis.h"
#include "llvm/IR/ValueMap.h"

namespace loopreport {

/// Observes each pass, from the inventory until the counters go in.
class Tracker {
public:
  Tracker(llvm::Module &M, Ledger Initial, Pinning Pins);

  void beforePass(llvm::StringRef Name, const llvm::Any &Unit);
  void afterPass(llvm::StringRef Name, const llvm::PreservedAnalyses &Kept);

  /// Verifies the ledger of every function.
  void verify(const llvm::Twine &When);
  /// The same for the last time, with the pins too.
  void finish();

  Ledger &ledger() { return TheLedger; }

private:
  /// The pass that is running. A pass manager or adaptor is replaced here by
  /// the passes that it runs.
  struct Running {
    llvm::StringRef Name;
    llvm::SmallVector<llvm::WeakVH, 1> Functions;
    /// Whether it may change or create other functions than those.
    bool ChangesAnyFunction = false;
    bool OnLoop = false;
    Backlog::Change MayMake = Backlog::Change::Urgent;
    std::optional<IdiomObserver> Stores;
    std::optional<SideEffectFreeLoop> EffectFree;
    std::optional<BranchObserver> Branches;
    std::unique_ptr<VectorizerObserver> Vectorizer;
  };

  /// Brings the ledger up to date. Returns the functions that got a new shadow
  /// CFG, or may have.
  llvm::SmallVector<llvm::Function *>
  follow(const Running &Ran, const llvm::PreservedAnalyses &Kept);

  void catchUp();
  /// \p F has got a new shadow CFG.
  void followed(llvm::Function &F, llvm::StringRef After, bool OnLoop);

  llvm::Module &M;
  Ledger TheLedger;
  Pinning Pins;
  Running Pass;
  Backlog Late;
  std::optional<Idiom> LatestIdiom;
  struct Identity : llvm::ValueMapConfig<const llvm::Value *> {
    enum : uint8_t { FollowRAUW = false };
  };
  /// The functions seen so far. Keyed by Value, since a dead function may be
  /// replaced by a constant.
  llvm::ValueMap<const llvm::Value *, bool, Identity> Known;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_TRACKER_H
