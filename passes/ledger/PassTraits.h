//===- PassTraits.h - What each pass may do to control flow -----*- C++ -*-===//
//
// All that the ledger assumes about LLVM's passes. A pass that is not listed
// may split blocks and edges. If it does more, all of the function's loops
// become inexact.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_PASSTRAITS_H
#define LOOPREPORT_PASSES_LEDGER_PASSTRAITS_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace loopreport {

struct PassTraits {
  /// Which labels still run exactly when the code that they marked would have.
  enum class Trust : uint8_t {
    All,
    /// Those in their own block, or in a block that the pass created.
    UnmovedOrCopied,
    /// Only those in their own block: the pass runs code speculatively.
    Unmoved,
  };

  Trust Labels = Trust::All;
  /// Whether it may drop or go around a block that would have run, if the block
  /// does nothing. Otherwise a block that is gone could never run.
  bool Skips = false;
  /// Whether it hoists or sinks the calls that two branches share.
  bool MergesCalls = false;
  /// Whether it makes a branch unconditional when neither side has an effect,
  /// as ADCE does. Loops with events on either side become inexact.
  bool DropsDeadBranches = false;
  /// Whether it adds paths that are never taken, such as around both a loop and
  /// its remainder. Two labels with no old edge between them are then assumed
  /// never to run in succession.
  bool AddsDeadPaths = false;
  /// Whether it may leave an old loop unreachable behind a constant condition,
  /// as the vectorizer does when no remainder is needed. The new shadow CFG
  /// then keeps dead edges, so that the old loop's labels are still found.
  bool ReplacesLoops = false;
  /// Whether it turns tail recursion into a branch to the function's first
  /// block.
  bool Recurses = false;
  /// Whether it brings in the code of other functions.
  bool Inlines = false;
  /// False for a pass that is not listed, or that the ledger cannot follow.
  bool Known = true;
  /// The reason given for a loop whose events can no longer be placed.
  llvm::StringRef Why = "the optimizer merged its iterations with other code";
};

/// \p Name is the pass's class, as pass instrumentation gives it.
PassTraits traitsOf(llvm::StringRef Name);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_PASSTRAITS_H
