//===- Backlog.h - Following many loop passes at once -----------*- C++ -*-===//
//
// A transfer walks the whole function, and loop passes run once for each loop.
// In a function with many loops, that would take quadratic time. So the changes
// of successive loop passes to a large function pile up, for as long as one set
// of PassTraits describes them all, and one transfer follows them.
//
// Unswitching, and passes that may cut a loop short, are still followed one at
// a time. If that takes too long, the function's loops become inexact.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_BACKLOG_H
#define LOOPREPORT_PASSES_BACKLOG_H

#include "passes/ledger/Ledger.h"
#include "passes/ledger/PassTraits.h"

#include "llvm/Analysis/LoopInfo.h"

namespace loopreport {

class Backlog {
public:
  /// What a pass may do to a loop. A backlog is followed as the last of these
  /// that it holds.
  enum class Change : uint8_t {
    /// Its result must be followed before the next pass.
    Urgent,
    /// It splits and merges blocks, and so fits with Copying or Rotating.
    Neutral,
    /// It copies blocks, or removes those that cannot run.
    Copying,
    /// It runs a header speculatively, which leaves its label untrusted.
    Rotating,
    /// It was not expected to change anything.
    Unexpected,
    /// Anything, in a function that is past the limit.
    Unfollowed,
  };

  /// \p Observed is whether an observer would read the shadow CFG.
  static Change changeBy(llvm::StringRef Pass, const llvm::Loop &L,
                         const FunctionState &State, bool Observed);

  /// Whether \p Next may be done to \p L without catching up first.
  bool admits(const llvm::Loop &L, Change Next) const;
  void add(llvm::Function &F, Change Made);
  bool empty() const { return !Changed; }

  /// Brings the ledger up to date. Returns the function that got a new shadow
  /// CFG, if any.
  llvm::Function *catchUp(Ledger &TheLedger);

private:
  llvm::WeakVH Changed;
  Change Strongest = Change::Neutral;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_BACKLOG_H
