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
    /// Not those moved into another old block.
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
  /// Whether it makes a branch that decides nothing always go one way.
  bool DropsDeadBranches = false;
  /// Whether it adds paths that are never taken, such as around both a loop and
  /// its remainder.
  bool AddsDeadPaths = false;
  /// Whether a new loop may take all the work of an old one, which is then
  /// behind a constant condition. Its labels still show where the path into
  /// both loops leads.
  bool ReplacesLoops = false;
  /// Whether a function's first block may follow its last.
  bool Recurses = false;
  /// Whether it brings in the code of other functions.
  bool Inlines = false;
  bool Known = true;
  /// The reason given for a loop whose events can no longer be placed.
  llvm::StringRef Why = "the optimizer merged its iterations with other code";
};

/// \p Name is the pass's class, as pass instrumentation gives it.
PassTraits traitsOf(llvm::StringRef Name);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_PASSTRAITS_H
